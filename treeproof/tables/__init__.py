"""Users' tables, as people save them, for `treeproof fit` and `treeproof predict`.

`sheet` finds the header and the rows, `cells` holds them by column, `numerals` and `texts` say
what a column means, and `reading` puts those together.
"""
