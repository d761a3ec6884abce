"""The `sweep` search: sort once, then score a whole level of the tree with running sums."""
