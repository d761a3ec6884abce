"""Results made by hand, for the tests of what reads them."""

from hypothesis import strategies as st

from treeproof.clauses import CLAUSES
from treeproof.result import ClauseResult, Result

NUMBERS, CLASSES = "numeric-regression", "numeric-classification"
PARTS = [(clause.id, variant) for clause in CLAUSES.values() for variant in clause.variants]


def result(*clauses, target="mine", **fields):
    return Result(target, 0, clauses=list(clauses), **fields)


@st.composite
def results(draw):
    """Whole clauses, with any statuses and any text."""
    ids = draw(st.sets(st.sampled_from(list(CLAUSES)), max_size=3))
    statuses = st.sampled_from(["pass", "fail", "error", "skip"])
    clauses = [
        ClauseResult(*part, draw(statuses), draw(st.none() | st.text(max_size=12)))
        for part in PARTS
        if part[0] in ids
    ]
    return result(*clauses, target=draw(st.text(min_size=1)))
