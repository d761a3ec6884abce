"""The splits that a node may choose from, under each way of splitting categories."""

from itertools import combinations, pairwise

from treeproof.judge.layout import Column, Layout, Mask, Split


def candidates(layout: Layout, rows: Mask, categories: str) -> list[Split]:
    splits = []
    for feature, is_categorical in enumerate(layout.categorical):
        present = layout.present(feature, rows)
        if not is_categorical:
            splits += _gaps(feature, rows, present)
        elif len(present) > 1:
            groupings = _groupings(present, categories, layout.columns[feature])
            splits += [group(feature, parts) for parts in groupings]
    return splits


def group(feature: int, parts: list[Column]) -> Split:
    branches = tuple(sum(holders for _, holders in part) for part in parts)
    return Split(feature, branches, levels=tuple(tuple(level for level, _ in p) for p in parts))


def _gaps(feature: int, rows: Mask, present: Column) -> list[Split]:
    splits, left = [], 0
    for (low, holders), (high, _) in pairwise(present):
        left |= holders
        splits.append(Split(feature, (left, rows ^ left), (low, high)))
    return splits


def _groupings(present: Column, categories: str, whole: Column) -> list[list[Column]]:
    if categories == "multiway" or len(present) == 2:
        return [[[level] for level in present]]
    if categories == "one_vs_rest":
        firsts = [[level] for level in present]
    elif categories == "one_vs_rest but the first":
        firsts = [[level] for level in present if level[0] != whole[0][0]]
    elif categories.startswith("ordered"):
        if categories == "ordered by appearance":
            first_rows = {level: holders & -holders for level, holders in whole}
            present = sorted(present, key=lambda level: first_rows[level[0]])
        firsts = [present[:cut] for cut in range(1, len(present))]
    else:
        sizes = range(1, len(present))
        firsts = [list(first) for size in sizes for first in combinations(present[1:], size)]
    return [[first, [level for level in present if level not in first]] for first in firsts]
