"""Users' tables, as people save them, for `treeproof fit` and `treeproof predict`.

`source` splits a file, `sheet` finds its header and rows, `cells` holds them by column, `numerals`
and `texts` say what a column means, and `reading` puts those together.
"""
