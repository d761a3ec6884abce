"""Tables aimed at faults that random tables seldom reach. Each digit of a word is one row."""

from string import ascii_lowercase, digits

from treeproof.spec_tests.cases.contests import PRUNING, SCORING
from treeproof.spec_tests.cases.sketch import Sketch

CLASSES, MEANS = "classification", "regression"
PEEL = "10000000 01000000 00100000", "11100000"
"""Each split can set one odd row apart, so each level of depth gets one more row right."""
TWO_PEELS = (
    "0000000011111111 1000000010000000 0100000001000000 0010000000100000",
    "1110000000011111",
)
PEEL_BETWEEN_DECOYS = (
    "00000100000 10000000000 01000000000 00100000000 00010000000 00001000000 00000010000",
    "11111000000",
)
MANY_ROWS = "0" * 960 + "1" * 64, "0" * 470 + "1" * 490 + "0" * 64
MANY_VALUES = digits + ascii_lowercase
WEAK_BELOW_STRONG = "00000000001111111111 00000111110000011111", "00011001112222222222"

LEAVES = [
    Sketch("leaf.majority", "pure leaves", "0011", "0011", CLASSES, reveals="labels"),
    Sketch("leaf.majority", "majority inside", "0000011111", "0111010001", CLASSES),
    Sketch("leaf.majority", "plurality", "00000001111", "10222010111", CLASSES),
    Sketch("leaf.majority", "no gain, mostly 1", "000111", "011110", CLASSES),
    Sketch("leaf.majority", "no gain, mostly 0", "000111", "100001", CLASSES),
    Sketch("leaf.majority", "mixed at the limit", *PEEL, CLASSES, depths=[1]),
    Sketch("leaf.majority", "labels from one", "0011", "1122", CLASSES, reveals="labels"),
    Sketch("leaf.majority", "labels with a gap", "0011", "7722", CLASSES, reveals="labels"),
    Sketch("leaf.majority", "three labels", "000111 000011", "000122", CLASSES, reveals="labels"),
    Sketch("leaf.mean", "pure leaves", "0011", "0033", MEANS),
    Sketch("leaf.mean", "skewed leaves", "0000111", "1041896", MEANS),
    Sketch("leaf.mean", "many targets", "0" * 22 + "11", MANY_VALUES[:22] + "zz", MEANS),
    Sketch("leaf.mean", "no gain", "000111", "014410", MEANS),
    Sketch("leaf.mean", "mixed at the limit", "0001111 0120123", "0139796", MEANS, depths=[1]),
    Sketch("leaf.probability", "two classes", "0001111", "0101011", "probabilities " + CLASSES),
    Sketch("leaf.probability", "absent class", "0001111", "2120010", "probabilities " + CLASSES),
    Sketch("leaf.probability", "pure leaves", "0011", "1100", "probabilities " + CLASSES),
]

SPLITS = [
    Sketch("split.best", "one gap", "01", "01"),
    Sketch("split.best", "first gap", "30214", "01000", "numeric", depths=[1, None]),
    Sketch("split.best", "last gap", "14203", "01000", "numeric", depths=[1, None]),
    Sketch("split.best", "first column", "001101 010101 011001", "001101", depths=[1]),
    Sketch("split.best", "last column", "010101 011001 001101", "001101", depths=[1]),
    Sketch("split.best", "five levels down", *PEEL_BETWEEN_DECOYS, depths=[5]),
    Sketch("split.best", "feature needed twice", "031425", "010010", "numeric"),
    # No subset of the thresholds, and no grid, is likely to have both of these.
    Sketch("split.best", "13th gap of 35", MANY_VALUES, "0" * 13 + "1" * 23, "numeric", depths=[1]),
    Sketch("split.best", "14th gap of 35", MANY_VALUES, "0" * 14 + "1" * 22, "numeric", depths=[1]),
    # With two levels there is one candidate, so even slow code can afford this many rows.
    Sketch("split.best", "1,024 rows", *MANY_ROWS, "categorical classification", depths=[1]),
    Sketch("split.best", "unsorted rows", "2930", "0110", "numeric", depths=[1]),
    Sketch("split.best", "threshold of zero", "0123", "0011", "numeric", spacing=(-1.875, 1.25)),
    Sketch("split.best", "fractions", "0213", "0101", "numeric", spacing=(2.125, 0.125)),
    Sketch("split.midpoint", "wide gap", "0189", "0011", "numeric", reveals="threshold"),
    Sketch("split.midpoint", "repeats", "0099", "0011", "numeric", reveals="threshold"),
    Sketch(
        "split.midpoint", "in a child", "001111 092399", "010000", "numeric", reveals="threshold"
    ),
    Sketch(
        "split.multiway",
        "five levels",
        "0122234",
        "0100010",
        "categorical",
        (1, 2),
        {},
        "categories",
    ),
    Sketch(
        "split.multiway", "four targets", "01123", "03312", "categorical", (1, 2), {}, "categories"
    ),
    Sketch(
        "split.multiway", "first level", "1120003", "0001110", "categorical", [1], {}, "categories"
    ),
    Sketch("split.multiway", "five branches", "01234", "10101", "categorical"),
    Sketch("split.multiway", "levels with gaps", "225577", "001100", "categorical"),
    Sketch("split.multiway", "absent level", "0001111 0010122", "0011111", "categorical"),
    Sketch("split.multiway", "absent first level", "0001111 1120012", "0011111", "categorical"),
]

STOPPING = [
    Sketch("stop.exhausted", "one target", "012", "000"),
    Sketch("stop.exhausted", "one target, two columns", "0011 0101", "0000"),
    Sketch("stop.exhausted", "identical rows", "00000 00000", "01110"),
    Sketch("stop.exhausted", "identical rows in a child", "00011 00001", "10100"),
    Sketch("stop.exhausted", "constant first column", "0000 0011", "0011"),
    Sketch("stop.exhausted", "constant last column", "0011 0000", "0011"),
    Sketch("stop.exhausted", "three rows, then two", "011 001", "010"),
    Sketch("stop.exhausted", "every column needed", "0001 0010 0100", "1000"),
    Sketch("stop.exhausted", "nearly pure", "0" * 23 + "1", "0" * 23 + "1"),
    # Its gain is just above 0.01 under Gini, and under entropy in bits or in nats.
    Sketch(
        "stop.exhausted", "weak gain", "0" * 19 + "1" * 19, "0" * 11 + "1" * 19 + "0" * 8, CLASSES
    ),
    Sketch(
        "stop.exhausted", "weak gain", "0" * 19 + "1" * 19, "0" * 11 + "2" * 19 + "0" * 8, MEANS
    ),
    Sketch("stop.zero_gain", "xor", "0011 0101", "0110", reveals="zero_gain"),
    Sketch("stop.zero_gain", "constant, then xor", "0000 0011 0101", "0110", reveals="zero_gain"),
    Sketch("stop.zero_gain", "xor, then constant", "0011 0101 0000", "0110", reveals="zero_gain"),
    Sketch("stop.zero_gain", "xor in a child", "00001111 00110011 01010101", "01100000"),
    Sketch("stop.depth", "one row a level", *PEEL, depths=(1, 2), reveals="depth"),
    Sketch("stop.depth", "one leaf", *PEEL, depths=[0]),
    Sketch("stop.depth", "both sides deep", *TWO_PEELS, depths=(2, 3)),
    Sketch("stop.depth", "deep on the left", "01111111 10111111 11011111", PEEL[1], depths=[2]),
    Sketch("stop.min_gain", "xor", "0011 0101", "0110", settings={"min_gain": 0.0625}),
    Sketch("stop.min_gain", "strong", "0011", "0011", settings={"min_gain": 0.125}),
    Sketch("stop.min_gain", "weak", "0000011111", "0001100111", settings={"min_gain": 0.125}),
    Sketch("stop.min_gain", "weak child", *WEAK_BELOW_STRONG, settings={"min_gain": 0.125}),
    Sketch("stop.min_samples", "just enough", "0011", "0011", settings={"min_samples_split": 4}),
    Sketch("stop.min_samples", "one short", "00011", "00011", settings={"min_samples_split": 6}),
    Sketch("stop.min_samples", "child one short", *PEEL, settings={"min_samples_split": 7}),
    Sketch("stop.min_samples", "just enough", "000111", "000111", settings={"min_samples_leaf": 3}),
    Sketch("stop.min_samples", "left short", "001111", "001111", settings={"min_samples_leaf": 3}),
    Sketch("stop.min_samples", "right short", "000011", "000011", settings={"min_samples_leaf": 3}),
]

SKETCHES = [*LEAVES, *SPLITS, *SCORING, *STOPPING, *PRUNING]
