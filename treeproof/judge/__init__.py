"""The judge: is there any tree, legal under some rules, that gives these predictions?

A `Case` is a table with probe rows, and an `Observation` is what a backend predicted for them.
`Rules` are the lectures', with any conventions and mistakes. `Grower` lists the moves that the
rules allow at a node, and `search.accepts` looks for a tree made of them.
"""
