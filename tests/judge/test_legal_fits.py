"""No fit is rejected for the way in which it breaks ties."""

from random import Random

import pytest

from tests.judge.questions import COLUMNS, CRITERIA, kinds, question, training_data, verdict
from tests.zoo.learner import Learner

TABLES = 210
FITS_PER_TABLE = 4
"""With three kinds of column and four criteria, that is 10,080 fits."""
ROUNDING = 1e-12


class CoinTosser(Learner):
    """Tosses a coin for tied splits, tied labels, equal totals and points on a midpoint."""

    def __init__(self, rng, **settings):
        super().__init__(**settings)
        self.rng, self.midpoints_go_left = rng, rng.random() < 0.5

    def choose(self, scored):
        least = min(loss for loss, _ in scored)
        return self.rng.choice([pair for pair in scored if pair[0] <= least + ROUNDING])

    def vote(self, y):
        return max(sorted(set(y)), key=lambda label: (y.count(label), self.rng.random()))

    def prefers_leaf(self, as_leaf, as_subtree):
        return as_leaf < as_subtree + self.rng.choice((-ROUNDING, ROUNDING))

    def goes_left(self, value, threshold):
        return value <= threshold if self.midpoints_go_left else value < threshold


def drawn_case(rng, columns, criterion):
    """Few values and few targets, so that ties are everywhere."""
    rows, categorical = rng.randint(4, 20), kinds(columns, rng.randint(2, 4))
    counts = [rng.randint(2, 5) for _ in categorical]
    X = [tuple(map(rng.randrange, counts)) for _ in range(rows)]
    y = rng.choices(range(rng.randint(2, 4)), k=rows)
    new_rows = [
        tuple(
            rng.randrange(count) if kind else rng.randrange(2 * count) / 2
            for kind, count in zip(categorical, counts, strict=True)
        )
        for _ in range(12)
    ]
    return question(
        X,
        y,
        categorical,
        X + new_rows,
        criterion,
        max_depth=rng.choice([None, None, 1, 2, 3, 4]),
        min_samples_split=rng.choice([2, 2, 2, 3, 5]),
        min_samples_leaf=rng.choice([1, 1, 1, 2, 3]),
        min_gain=rng.choice([0, 0, 0, 0.02]),
        leaf_penalty=rng.choice([0, 0, 0, 0.25, 0.5, 1]) / rows,
    )


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("columns", COLUMNS)
def test_every_fit_with_random_ties_is_accepted(columns, criterion):
    rng = Random(f"{columns} {criterion}")
    for _ in range(TABLES):
        case = drawn_case(rng, columns, criterion)
        for _ in range(FITS_PER_TABLE):
            learner = CoinTosser(rng, **vars(case.params))
            learner.learn(*training_data(case))
            predictions = [learner.answer(probe) for probe in case.probes]
            assert verdict(case, predictions) is True, (case, predictions)
