"""The estimators' speed beside other exact trees: `python -m benchmarks.speed`."""
