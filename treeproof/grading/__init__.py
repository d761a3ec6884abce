"""Grading a class: from a course platform's download to its gradebook."""
