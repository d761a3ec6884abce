"""The one suite: a file for each chapter of docs/spec.md, and in `cases` the tables it asks."""

import pytest

clause = pytest.mark.clause
"""`@clause(id, *variants, large=False)`. With no variant, the test runs in all of the clause's."""
