"""Rubrics: what a course asks for, and what it is worth."""
