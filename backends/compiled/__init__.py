"""The `compiled` search: `sweep`'s sorted lines and running sums, a node at a time, in numba.

Read in this order: `growth`, `search`, `gains`, `lines`, `sorting`; then `bins` and `counting`,
which serve the features with few values.
"""
