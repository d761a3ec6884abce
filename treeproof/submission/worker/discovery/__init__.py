"""From definitions to a recipe: which of them is the tree, and how it is called."""
