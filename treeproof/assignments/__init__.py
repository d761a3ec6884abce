"""A new assignment: starter files, a rubric and a handout."""
