"""Which of a submission's definitions is the tree, for each task."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import groupby
from typing import Any

from ..loading.loader import Loader
from ..loading.obstacles import Obstacle
from ..loading.sources import Source
from . import absence
from .candidates import TREES, Candidate, Definitions
from .described import described, is_described, used_by_code
from .found import LEAVES, PROBABILITIES, Found
from .survey import TASKS, Skill, skills

MOST_CANDIDATES = 6
SAY_HOW = "say how with --interface fit=CODE and --interface predict=CODE"


def choose(loader: Loader, sources: list[Source], interface: Mapping[str, Any]) -> list[Skill]:
    if is_described(interface):
        if found := skills(described(loader, sources, interface)):
            return found
        raise Obstacle("ambiguous", "Its task is unclear; add --interface tasks=TASK.")
    candidates = _candidates(loader, sources, interface)
    tried: list[Skill] = []
    stopped: dict[Candidate, Obstacle] = {}
    for _, peers in groupby(candidates, key=lambda one: one.rank):
        for candidate in list(peers)[:MOST_CANDIDATES]:
            try:
                tried += skills(_load(loader, candidate, interface))
            except Obstacle as obstacle:
                stopped[candidate] = obstacle
        understood = {skill.subject for skill in tried if skill.is_called_as_meant}
        if usable := [skill for skill in tried if skill.subject in understood]:
            by_task = [[skill for skill in usable if skill.task == task] for task in TASKS]
            chosen = [_best(rivals) for rivals in by_task if rivals]
            chosen[0].notes.extend(f"Not tested: {one.name}. {why}" for one, why in stopped.items())
            chosen[0].notes.extend(
                f"Not tested: {skill.subject.name}, as {skill.failure}."
                for skill in tried
                if skill.subject.tasks and skill.task not in (one.task for one in chosen)
            )
            return chosen
        if any(one.is_conventional for one in stopped) or any(s.subject.is_certain for s in tried):
            break
    raise next(iter(stopped.values()), None) or _not_callable(candidates[0], tried)


def _candidates(
    loader: Loader, sources: list[Source], interface: Mapping[str, Any]
) -> list[Candidate]:
    files = [Definitions(loader.project, source) for source in sources]
    found = _named(files, interface) or [(file, one) for file in files for one in file.candidates()]
    if "fit" not in interface["told"] and not any(
        one.methods or one.has_a_plain_verb for _, one in found
    ):
        borrowed = [(file, one) for file in files for one in file.borrowed()]
        found = [pair for pair in borrowed if pair[1].has_a_plain_verb] or found or borrowed
    if not found:
        raise absence.no_tree(loader.project, files)
    gaps = {(told := _as_told(one, interface)): file.unwritten(told) for file, one in found}
    if all(gaps.values()):
        raise absence.absent(sources, absence.unwritten(next(iter(gaps.values()))))
    distinct: dict[str, Candidate] = {}
    for candidate in (one for one, gap in gaps.items() if not gap):
        distinct.setdefault(candidate.fingerprint, candidate)
    return sorted(distinct.values(), key=lambda one: one.rank)


def _named(
    files: list[Definitions], interface: Mapping[str, Any]
) -> list[tuple[Definitions, Candidate]]:
    key = "class" if "class" in interface else "fit"
    names = interface["class"] if key == "class" else [interface.get("fit", "")]
    found = [
        (file, file.named(name))
        for file in files
        for name in names
        if name in file.source.definitions
    ]
    predict = interface.get("predict", "")
    if predict and not any(predict in (*one.methods, *file.source.names) for file, one in found):
        together = (
            file for file in files if names[0] in file.imported and predict in file.source.names
        )
        found = [(file, file.named(names[0])) for file in together][:1] or found
    if found or key not in interface["told"]:
        return found
    if key == "fit":
        found = [(file, file.named(name)) for file in files for name in file.owners(names[0])]
    if not found:
        sources = [file.source for file in files]
        raise absence.absent(sources, f"It defines nothing named {' or '.join(names)}.")
    return found


def _as_told(candidate: Candidate, interface: Mapping[str, Any]) -> Candidate:
    if "fit" in interface["told"] and candidate.is_class:
        candidate = candidate._replace(fits=(interface["fit"],))
    predict = interface.get("predict", "")
    if predict in candidate.functions:
        return candidate._replace(functions=(predict,), methods=())
    if "predict" in interface["told"] and predict.isidentifier():
        return candidate._replace(functions=(predict,), methods=(predict,))
    return candidate


def _load(loader: Loader, candidate: Candidate, interface: Mapping[str, Any]) -> Found:
    names, methods = used_by_code(interface)
    names |= {candidate.name, *candidate.functions}
    methods |= {*candidate.fits, *candidate.methods, *PROBABILITIES, *LEAVES}
    return Found(candidate, loader.program(candidate.source, names, methods), interface)


def _best(everyone: list[Skill]) -> Skill:
    rivals = everyone
    preferences: list[Callable[[Skill], bool]] = [
        lambda skill: skill.subject.tasks == [skill.task] and skill.subject.is_certain,
        lambda skill: skill.runs,
        lambda skill: skill.subject.is_certain and bool(TREES.search(skill.subject.name)),
        lambda skill: skill.subject.tasks == [skill.task],
        lambda skill: bool(TREES.search(skill.subject.name)) or not skill.subject.is_certain,
        lambda skill: not any(_stands_for(other, skill) for other in rivals),
        lambda skill: not any(_wraps(skill, other) for other in rivals),
        lambda skill: skill.subject.is_certain,
        lambda skill: not skill.subject.program.source.is_notebook,
    ]
    for is_preferred in preferences:
        rivals = [skill for skill in rivals if is_preferred(skill)] or rivals
    best = rivals[0]
    if len(rivals) > 1 and best.runs:
        raise _ambiguous(rivals)
    others = [
        one for one in everyone if not (one is best or _wraps(best, one) or _wraps(one, best))
    ]
    if others:
        best.notes.append(f"Not tested, though it may also be a tree: {_places(others)}.")
    return best


def _wraps(outer: Skill, inner: Skill) -> bool:
    """Whether `outer` calls `inner`, or inherits from it."""
    name = inner.subject.name
    return name != outer.subject.name and name in outer.subject.program.reach.names


def _stands_for(outer: Skill, inner: Skill) -> bool:
    hides_the_depth = "max_depth" in inner.recipe.params - outer.recipe.params
    return _wraps(outer, inner) and not hides_the_depth


def _places(found: list[Skill]) -> str:
    return ", ".join(f"{one.subject.name} in {one.subject.program.source.name}" for one in found)


def _ambiguous(rivals: list[Skill]) -> Obstacle:
    subject = rivals[0].subject
    is_class = isinstance(subject.program.namespace[subject.name], type)
    option = f"{'class' if is_class else 'fit'}={subject.name}"
    if [skill.subject.name for skill in rivals].count(subject.name) > 1:
        option = f"file={subject.program.source.name}"
    found = f"It has {len(rivals)} {rivals[0].task} trees ({_places(rivals)})"
    return Obstacle("ambiguous", f"{found}; choose one, as in --interface {option}.")


def _not_callable(candidate: Candidate, tried: list[Skill]) -> Obstacle:
    if not tried:
        problem = f"{candidate.name} may be its tree, but how to call it is unclear"
    else:
        best = max(tried, key=lambda skill: skill.trial.outcome)
        problem = f"{best.subject.name} may be its tree, but no call of it worked ({best.failure})"
    return Obstacle("ambiguous", f"{problem}; {SAY_HOW}.")
