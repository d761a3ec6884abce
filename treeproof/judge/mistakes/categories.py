"""Mistakes with categorical features."""

from dataclasses import replace

from treeproof.judge.candidates import candidates, group
from treeproof.judge.case import Case
from treeproof.judge.layout import Split
from treeproof.judge.mistakes.common import Chapter, Route, _derived
from treeproof.judge.steps import (
    LECTURES,
    Site,
    Steps,
)


def encoded_in_fit_only(case: Case) -> Case:
    def encode() -> Case:
        levels = [[level for level, _ in column] for column in case.layout.columns]
        X = [[known.index(v) for known, v in zip(levels, row, strict=True)] for row in case.X]
        return replace(case, X=X)

    return _derived(case, "encoded", encode)


def scored_multiway_split_in_two(site: Site) -> list[Split]:
    multiway = {s.feature: s for s in candidates(site.layout, site.rows, "multiway") if not s.gap}
    return [
        split if split.gap else split._replace(scored_as=multiway[split.feature].branches)
        for split in one_against_the_rest(site)
    ]


def one_against_the_rest(site: Site) -> list[Split]:
    """Two levels make two splits here, since it matters which of them is the one."""
    found = [split for split in LECTURES.candidates(site) if split.gap]
    for feature, is_categorical in enumerate(site.layout.categorical):
        present = site.layout.present(feature, site.rows)
        for level in present if is_categorical and len(present) > 1 else ():
            found.append(group(feature, [[level], [other for other in present if other != level]]))
    return found


def ordered_in_predict(inclusive: bool) -> Steps:
    def route(site: Site, split: Split, route: Route) -> list[Route]:
        if split.gap:
            return [route]
        left = site.layout.probes_up_to(split.feature, split.levels[0][0], inclusive)
        return [(left, ~left) if len(split.branches) == 2 else (-1,)]

    return Steps(candidates=one_against_the_rest, route=route)


known = Chapter()
known.add(
    "scored_multiway_split_in_two",
    "split.best",
    "categorical",
    "A categorical feature is scored with a branch for each level, but then split in two.",
    Steps(candidates=scored_multiway_split_in_two),
)
known.add(
    "equal_in_fit_ordered_in_predict",
    "split.best",
    "categorical",
    "Fitting tests a category with `==`, but predicting tests it with `<` or `<=`.",
    ordered_in_predict(inclusive=True),
    ordered_in_predict(inclusive=False),
)
known.add(
    "encoded_in_fit_only",
    "split.best",
    "categorical",
    "Categories are renumbered when fitting, but not when predicting.",
    Steps(read=encoded_in_fit_only),
)
