"""The known mistakes. Each is a variation of the lectures' steps, with a clause and a diagnosis."""

from treeproof.judge.mistakes import candidates, categories, leaves, pruning, scoring, stopping

MISTAKES = [
    *leaves.known,
    *scoring.known,
    *candidates.known,
    *categories.known,
    *stopping.known,
    *pruning.known,
]
