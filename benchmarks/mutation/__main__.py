"""Mutate a correct student-style tree with cosmic-ray, and grade the mutants as one class.

    pip install cosmic-ray
    python benchmarks/mutation [SEED ...]

Each survivor is printed, to be read: it is either still a legal tree, or a gap in the suite.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from cosmic_ray import plugins
from cosmic_ray.mutating import mutate_code

HERE = Path(__file__).parent
ORIGINAL = (HERE / "student_tree.py").read_text()
SEEDS = ("0", "1")


def mutants() -> Iterator[str]:
    """Every occurrence of every operator that cosmic-ray runs by default."""
    for name in sorted(plugins.operator_names()):
        operator = plugins.get_operator(name)
        if operator.arguments():
            continue
        for occurrence in count():
            if (code := mutate_code(ORIGINAL, operator(), occurrence)) is None:
                break
            yield code


def passing(sources: list[str], seed: str) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        handed_in, graded = Path(folder, "class"), Path(folder, "graded")
        handed_in.mkdir()
        for number, code in enumerate(sources):
            (handed_in / f"m{number}.py").write_text(code)
        options = ["--out", str(graded), "--rubric", str(HERE / "rubric.toml"), "--seed", seed]
        command = [sys.executable, "-m", "treeproof", "grade", str(handed_in), *options]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return {
            code
            for number, code in enumerate(sources)
            if json.loads((graded / f"results/m{number}.json").read_bytes())["verdict"] == "pass"
        }


def change(mutant: str) -> tuple[int, str]:
    lines = enumerate(zip(ORIGINAL.splitlines(), mutant.splitlines(), strict=False), 1)
    return next((number, new.strip()) for number, (old, new) in lines if old != new)


def main(seeds: list[str]) -> None:
    sources = list(dict.fromkeys(mutants()))
    survivors = {}
    for seed in seeds:
        passed = passing([ORIGINAL, *sources], seed)
        if ORIGINAL not in passed:
            sys.exit(f"The unmutated tree fails on seed {seed}.")
        survivors[seed] = passed - {ORIGINAL}
    for code in sorted(set().union(*survivors.values()), key=change):
        number, line = change(code)
        where = ", ".join(seed for seed in seeds if code in survivors[seed])
        print(f"line {number} (seed {where}): {line}")
    print("\n| Seed | Mutants | Killed | Survived |\n|---|--:|--:|--:|")
    for seed, alive in survivors.items():
        killed = len(sources) - len(alive)
        print(
            f"| {seed} | {len(sources)} | {killed} ({killed / len(sources):.1%}) | {len(alive)} |"
        )


if __name__ == "__main__":
    main(sys.argv[1:] or list(SEEDS))
