"""Adapters for the libraries of docs/survey.md, one plugin each."""
