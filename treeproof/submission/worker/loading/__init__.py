"""From files to the definitions that a tree needs, leaving the experiments out."""
