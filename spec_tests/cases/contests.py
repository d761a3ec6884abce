"""Tables on which a wrong way of scoring picks another split than the right way.

They were found by searching small tables for the fewest that expose each known mistake under every
tie-breaking. Their columns have two values, so no convention about thresholds or levels matters.
"""

from dataclasses import replace

from treeproof.spec_tests.cases.sketch import Sketch


def _contest(name: str, criterion: str, columns: str, y: str) -> Sketch:
    return Sketch("split.best", name, columns, y, criterion, depths=[1])


def _in_a_child(contest: Sketch) -> Sketch:
    """The same contest one level down, once the root has split off a class of its own."""
    columns = ["0" * len(contest.y) + "1111", *(c + "0101" for c in contest.columns.split())]
    y = contest.y + str(int(max(contest.y)) + 1) * 4
    return replace(contest, name="in a child", columns=" ".join(columns), y=y, depths=[2])


def _pruned(name: str, needs: str, columns: str, y: str, penalty: float) -> Sketch:
    settings = {"leaf_penalty": penalty}
    return Sketch("prune.optimal", name, columns, y, needs, settings=settings, reveals="pruning")


_OTHER_CRITERIA = [
    _contest("against entropy, and unweighted", "gini", "00111111 00000111", "11011001"),
    _contest("against accuracy", "gini", "00011111 11100111 11111001", "02202010"),
    _contest("against both, and unweighted", "entropy", "00000001 00000110 00001011", "00110001"),
    _contest("against entropy, and unweighted", "accuracy", "00000111 00111111", "00001011"),
    _contest("against Gini", "accuracy", "0011111111 1100011111", "1100100111"),
]

SCORING = [
    *_OTHER_CRITERIA,
    *map(_in_a_child, _OTHER_CRITERIA),
    _contest("weighted twice", "gini", "011111 100011", "000111"),
    _contest("weighted twice", "entropy", "00111 01111 00001", "01011"),
    _contest("weighted twice", "accuracy", "01111111 10000111 10001011", "10110000"),
    _contest("classes lumped", "gini", "00001 00011", "01220"),
    _contest("classes lumped", "entropy", "00111 01011 11101", "00120"),
    _contest("one side scored", "entropy", "00001 01111", "00011"),
    _contest("gain ratio", "accuracy", "0000000001 0000111111 0111000010", "0001001111"),
    _contest("other spreads and weights", "squared_error", "000111 000011 001001", "667390"),
    # An adapter may alternate a criterion's names by the parity of the rows.
    _contest("other spreads and weights", "squared_error", "0011111 0101111 1010011", "2283801"),
    # The best column stands between two that lose by about 0.005.
    _contest("near miss", "gini", "00000001 00000111 00000001", "01122010"),
    _contest("near miss", "entropy", "01111111 00000111 01111111", "10222000"),
    _contest("near miss", "squared_error", "00011111 00100001 00011111", "23503352"),
]

_TWIGS = "000001111 000110011", "000111100"
PRUNING = [
    _pruned("error, not impurity", "gini", "000111 001001 001010", "000110", 0.17),
    _pruned("error, not impurity", "entropy", "00011 01111", "00111", 0.22),
    _pruned("error rate, not count", "accuracy", "00001 01111", "01111", 0.22),
    _pruned("mean error, not sum", "regression", "00111 01001", "64498", 0.7),
    _pruned("twigs pay, the tree does not", "classification", *_TWIGS, 0.2),
    _pruned("twigs pay, the tree does not", "regression", *_TWIGS, 0.1),
    _pruned("the root pays, twigs do not", "classification", "00001111 00010001", "00011110", 0.2),
    _pruned("the root pays, twigs do not", "regression", "0011 0101", "0145", 2.0),
    _pruned("small twigs do not pay", "classification", "00001111 00010001", "00011110", 0.14),
    _pruned("small twigs do not pay", "regression", "0011 0101", "0145", 0.2),
    _pruned("nothing pays", "", "0011", "0011", 5.0),
    _pruned("a price for each leaf", "categorical classification", "001122", "001100", 0.25),
    _pruned("a price for each leaf", "categorical regression", "001122", "001100", 0.15),
]
