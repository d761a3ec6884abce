"""The one suite: a file for each chapter of docs/spec.md, and in `cases` the tables it asks.

Each test is marked `@clause(id, *variants, large=False)`. With no variant, it runs in all of them.
"""
