"""From a recipe to answers, and to a snippet that gives the same answers."""
