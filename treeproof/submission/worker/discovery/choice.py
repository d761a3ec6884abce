"""Which of a submission's definitions is the tree, for each task."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from ..loading.loader import Loader
from ..loading.obstacles import Obstacle
from ..loading.sources import Source
from ..loading.stand_ins import stand_in_for
from ..running.recipe import PACKAGES, VARIABLES, mentions
from .candidates import TREES, Candidate, Definitions
from .subject import LEAVES, PROBABILITIES, Found, Subject
from .survey import TASKS, Skill, skills
from .trials import Outcome

MOST_CANDIDATES = 6
NO_TREE = (
    "It has no decision tree: no class with fit and predict, and no pair of functions like them; "
    "if there is one, name it with --interface class=NAME, or with fit=NAME and predict=NAME."
)
CODE_KEYS = ("fit", "predict", "probabilities", "leaves")
ADAPTER_FUNCTIONS = dict(zip(CODE_KEYS, ("fit", "predict", "predict_proba", "n_leaves")))


def choose(loader: Loader, sources: list[Source], interface: Mapping[str, Any]) -> list[Skill]:
    if loader.adapter or not interface.get("fit", "fit").isidentifier():
        return _required(skills(_described(loader, sources, interface)), "The interface's code")
    candidates = _candidates(loader, sources, interface)
    obstacles: list[Obstacle] = []
    failures: list[Skill] = []
    for _, peers in groupby(candidates, key=lambda one: one.rank):
        found, stopped = [], []
        for candidate in list(peers)[:MOST_CANDIDATES]:
            try:
                found += skills(_load(loader, candidate, interface))
            except Obstacle as obstacle:
                stopped.append((candidate, obstacle))
        obstacles += [obstacle for _, obstacle in stopped]
        failures += found
        if usable := [skill for skill in found if skill.runs or skill.subject.is_certain]:
            return [
                _best(rivals) for task in TASKS if (rivals := [s for s in usable if s.task == task])
            ]
        if any(candidate.is_conventional for candidate, _ in stopped):
            break
    raise next(iter(obstacles), None) or _not_callable(candidates[0], failures)


def _required(found: list[Skill], what: str) -> list[Skill]:
    if not found:
        raise Obstacle(
            "ambiguous",
            f"{what} does no task plainly; add --interface tasks=classification or tasks=regression.",
        )
    return found


def _candidates(
    loader: Loader, sources: list[Source], interface: Mapping[str, Any]
) -> list[Candidate]:
    files = [Definitions(loader.project, source) for source in sources]
    found = _named(files, interface) or [(file, one) for file in files for one in file.candidates()]
    found = [(file, _as_told(one, interface)) for file, one in found]
    written = [one for file, one in found if not file.unwritten(one)]
    if found and not written:
        part = found[0][0].unwritten(found[0][1])
        raise _absent(sources, f"{part} is not written yet, so there is no tree to test.")
    if not written:
        raise _absent(sources, _lost_module(loader, sources) or NO_TREE)
    distinct: dict[str, Candidate] = {}
    for candidate in written:
        distinct.setdefault(candidate.fingerprint, candidate)
    return sorted(distinct.values(), key=lambda one: one.rank)


def _named(
    files: list[Definitions], interface: Mapping[str, Any]
) -> list[tuple[Definitions, Candidate]]:
    key = "class" if "class" in interface else "fit"
    names = interface["class"] if key == "class" else [interface.get("fit", "")]
    pairs = [(file, file.named(name)) for file in files for name in names if file.defines(name)]
    is_a_method = key == "fit" and any(file.has_method(names[0]) for file in files)
    if not pairs and key in interface.keys() - interface["lenient"] and not is_a_method:
        sources = [file.source for file in files]
        raise _absent(sources, f"It defines nothing named {' or '.join(names)}.")
    return [(file, one) for file, one in pairs if one]


def _as_told(candidate: Candidate, interface: Mapping[str, Any]) -> Candidate:
    told = interface.keys() - interface["lenient"]
    if "fit" in told and candidate.is_class:
        candidate = candidate._replace(fits=[interface["fit"]])
    predict = interface.get("predict", "")
    if predict in candidate.functions:
        return candidate._replace(functions=[predict], methods=[])
    if "predict" in told and predict.isidentifier():
        return candidate._replace(functions=[predict], methods=[predict])
    return candidate


def _absent(sources: list[Source], message: str) -> Obstacle:
    """A file or a cell that does not parse may be what holds the tree."""
    broken = [one for source in sources for one in source.broken]
    likely = [one for one in broken if any(map(TREES.search, one.names))]
    likely += [one for one in broken if one.names and TREES.search(one.label)]
    likely += [one for one in broken if one.names or not any(s.modules for s in sources)]
    return likely[0].obstacle if likely else Obstacle("no_tree", message)


def _lost_module(loader: Loader, sources: list[Source]) -> str | None:
    for source in sources:
        for statement in source.statements:
            module = statement.imported_module
            is_lost = module and not loader.project.can_import(source, module)
            if (
                is_lost
                and not stand_in_for(module.partition(".")[0])
                and any(map(TREES.search, [module, *statement.binds]))
            ):
                return f"Its tree may be in {module}, which is not among its files."
    return None


def _load(loader: Loader, candidate: Candidate, interface: Mapping[str, Any]) -> Subject:
    functions = [] if candidate.is_conventional else candidate.functions[:3]
    methods = [*candidate.fits[:3], *candidate.methods[:3], *PROBABILITIES, *LEAVES]
    if candidate.is_conventional:
        methods = ["fit", "predict", *PROBABILITIES, *LEAVES]
    codes = [
        interface[key].strip()
        for key in CODE_KEYS[1:]
        if not interface.get(key, key).isidentifier()
    ]
    codes.append(f"call({interface.get('arguments', '')})")
    names = [candidate.name, *functions, *_their_names(codes)]
    program = loader.program(candidate.source, names, [*methods, *_attributes(codes)])
    return Found(candidate, program, interface)


def _described(loader: Loader, sources: list[Source], interface: Mapping[str, Any]) -> Subject:
    if loader.adapter:
        interface = {**interface, **_adapter_calls(loader.adapter)}
        nodes = [node for one in loader.adapter.statements for node in ast.walk(one.node)]
        uses = [node for node in nodes if isinstance(node, ast.Attribute)]
        names = {node.attr for node in uses if getattr(node.value, "id", None) == "student"}
        methods = {node.attr for node in uses}
    else:
        codes = [interface[key].strip() for key in CODE_KEYS if key in interface]
        names, methods = _their_names(codes), _attributes(codes)
    if not sources:
        raise Obstacle("no_tree", "It has no Python file and no notebook.")
    source = max(sources, key=lambda one: _coverage(one, names))
    if missing := sorted(names - source.names if "*" not in source.names else ()):
        raise _absent(sources, f"It defines nothing named {missing[0]}, which the interface uses.")
    name = ", ".join(sorted(names)) or source.name
    return Subject(name, loader.program(source, names, methods), interface)


def _coverage(source: Source, names: set[str]) -> tuple[int, int]:
    defined = {name for one in source.statements if one.is_definition for name in one.binds}
    return len(names & source.names), len(names & defined)


def _adapter_calls(adapter: Source) -> dict[str, str]:
    """Each of an adapter's functions gets the variables that its parameters name."""
    nodes = [one.node for one in adapter.statements]
    signatures = {
        n.name: [one.arg for one in n.args.args] for n in nodes if isinstance(n, ast.FunctionDef)
    }
    if not {"fit", "predict"} <= signatures.keys():
        raise Obstacle("load_failed", f"The adapter {adapter.name} must define fit and predict.")
    return {
        key: f"{name}({', '.join(signatures[name])})"
        for key, name in ADAPTER_FUNCTIONS.items()
        if name in signatures
    }


def _their_names(codes: list[str]) -> set[str]:
    nodes = [node for code in codes for node in ast.walk(ast.parse(code))]
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    ours = {*VARIABLES, *PACKAGES, "tree", "row", "call", *stored, *vars(builtins)}
    return {name for code in codes for name in mentions(code)} - ours


def _attributes(codes: list[str]) -> set[str]:
    nodes = [node for code in codes for node in ast.walk(ast.parse(code))]
    return {node.attr for node in nodes if isinstance(node, ast.Attribute)}


def _best(rivals: list[Skill]) -> Skill:
    everyone = rivals
    preferences = (
        lambda skill: skill.subject.tasks == [skill.task] and skill.subject.is_certain,
        lambda skill: skill.runs,
        lambda skill: skill.subject.tasks == [skill.task],
        lambda skill: bool(TREES.search(skill.subject.name)) or not skill.subject.is_certain,
        lambda skill: (
            not any(
                _wraps(other, skill) for other in rivals if _has_depth(other) >= _has_depth(skill)
            )
        ),
        lambda skill: not any(_wraps(skill, other) for other in rivals),
        lambda skill: skill.subject.is_certain,
        lambda skill: not skill.subject.program.source.is_notebook,
    )
    for is_preferred in preferences:
        rivals = [skill for skill in rivals if is_preferred(skill)] or rivals
    if len(rivals) > 1 and rivals[0].runs:
        raise _ambiguous(rivals)
    others = [
        _place(skill)
        for skill in everyone
        if skill is not rivals[0] and not _wraps(rivals[0], skill) and not _wraps(skill, rivals[0])
    ]
    if others:
        rivals[0].notes.append(f"Not tested, though it may also be a tree: {', '.join(others)}.")
    return rivals[0]


def _has_depth(skill: Skill) -> bool:
    return "max_depth" in skill.recipe.params


def _wraps(outer: Skill, inner: Skill) -> bool:
    return (
        outer.subject.name != inner.subject.name
        and inner.subject.name in outer.subject.program.reach.names
    )


def _place(skill: Skill) -> str:
    return f"{skill.subject.name} in {skill.subject.program.source.name}"


def _ambiguous(rivals: list[Skill]) -> Obstacle:
    first = rivals[0]
    if len({skill.subject.name for skill in rivals}) < len(rivals):
        option = f"file={first.subject.program.source.name}"
    else:
        option = f"{'class' if isinstance(first.subject, Found) and first.subject.candidate.is_class else 'fit'}={first.subject.name}"
    places = ", ".join(map(_place, rivals))
    return Obstacle(
        "ambiguous",
        f"It has {len(rivals)} {first.task} trees ({places}); choose one, as in --interface {option}.",
    )


def _not_callable(candidate: Candidate, failures: list[Skill]) -> Obstacle:
    advice = "Say how with --interface fit=CODE and --interface predict=CODE."
    if not failures:
        return Obstacle(
            "ambiguous",
            f"{candidate.name} may be its tree, but how to call it is unclear. {advice}",
        )
    best = max(failures, key=lambda skill: skill.trial.outcome)
    code = best.recipe.fit if best.trial.outcome == Outcome.NO_FIT else best.recipe.predict
    return Obstacle(
        "ambiguous",
        f"{best.subject.name} may be its tree, but no way of calling it worked: {code} gave {best.failure}. {advice}",
    )
