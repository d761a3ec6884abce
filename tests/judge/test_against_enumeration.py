"""The judge accepts exactly what some enumerated legal tree predicts."""

from dataclasses import replace
from itertools import combinations, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.judge.enumeration import FREE, Enumerator
from tests.judge.questions import COLUMNS, CRITERIA, kinds, question, training_data, verdict

MOST_VECTORS = 250
NEVER_A_TARGET = 9


@st.composite
def tiny_cases(draw, columns, criterion, pruned):
    # Cells drawn one by one come out mostly equal, and such tables hardly split.
    rng = Random(draw(st.integers(0, 2**32)))
    rows = draw(st.sampled_from([7, 6, 5, 4, 3]))
    categorical = kinds(columns, draw(st.integers(1 + (columns == "mixed"), 3)))
    pools = [rng.sample(range(4), rng.choice([2, 2, 3, 4])) for _ in categorical]
    X = [tuple(map(rng.choice, pools)) for _ in range(rows)]
    y = rng.choices(rng.choice([(0, 1), (0, 1), (0, 1, 3)]), k=rows)
    # Half steps fall on every midpoint.
    places = [range(4) if kind else [half / 2 for half in range(-1, 8)] for kind in categorical]
    probes = X + [tuple(map(rng.choice, places)) for _ in range(4)]
    return question(
        X,
        y,
        categorical,
        list(dict.fromkeys(probes)),
        criterion,
        max_depth=rng.choice([None, None, None, 0, 1, 1, 2, 2, 3]),
        min_samples_split=rng.choice([2, 2, 2, 3, 4]),
        min_samples_leaf=rng.choice([1, 1, 1, 2]),
        # Simple fractions of one row's error make equal totals common.
        leaf_penalty=pruned * rng.choice([1 / 4, 1 / 3, 1 / 2, 2 / 3, 1, 1, 2]) / rows,
    )


def enumerated(case):
    return Enumerator(**vars(case.params)).legal_predictions(*training_data(case), case.probes)


def values_to_try(case, legal):
    if case.task == "classification":
        return sorted(set(case.y))
    said = {value for vector in legal for value in vector if value is not FREE}
    return sorted({*said, *case.y, sum(case.y) / len(case.y)})


def assert_agreement(case, legal, vectors):
    for vector in vectors:
        is_legal = vector in legal or any(
            all(value in (FREE, said) for value, said in zip(one, vector, strict=True))
            for one in legal
        )
        assert verdict(case, vector) is is_legal, vector


def check_every_vector(case, values, rng):
    """On as many of the probes as leave few enough vectors to try them all."""
    sizes = range(1, len(case.probes) + 1)
    size = max(size for size in sizes if len(values) ** size <= MOST_VECTORS)
    case = replace(case, probes=rng.sample(case.probes, size))
    assert_agreement(case, enumerated(case), product(values, repeat=size))


def near_misses(legal, values):
    """One prediction changed, or the start of one legal vector with the end of another."""
    for vector in legal:
        for place, value in product(range(len(vector)), values):
            yield (*vector[:place], value, *vector[place + 1 :])
    for first, second in combinations(legal, 2):
        for place in range(1, len(first)):
            yield first[:place] + second[place:]


def check(case):
    rng, legal = Random(0), enumerated(case)
    values = values_to_try(case, legal)
    filled = sorted({tuple(NEVER_A_TARGET if v is FREE else v for v in one) for one in legal})
    assert filled
    assert_agreement(case, legal, filled)
    some = rng.sample(filled, min(len(filled), 4))
    assert_agreement(case, legal, set(near_misses(some, [*values, NEVER_A_TARGET])))
    check_every_vector(case, values, rng)


@pytest.mark.parametrize("pruned", [False, True], ids=["grown", "pruned"])
@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("columns", COLUMNS)
@settings(derandomize=True, max_examples=30, deadline=None)
@given(data=st.data())
def test_the_judge_agrees_with_enumeration(columns, criterion, pruned, data):
    check(data.draw(tiny_cases(columns, criterion, pruned)))


@pytest.mark.parametrize("max_depth", [None, 1, 2])
@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("columns", COLUMNS)
def test_it_agrees_on_xor_with_a_constant_column(columns, criterion, max_depth):
    """Drawn tables seldom have a gain that is exactly zero, or an idle split that matters."""
    X = [(0, 0, 0), (0, 0, 1), (1, 0, 0), (1, 0, 1)]
    probes = [*X, (0, 1, 0)]
    check(question(X, [0, 1, 1, 0], kinds(columns, 3), probes, criterion, max_depth=max_depth))
