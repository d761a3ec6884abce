"""What the zip's `run_autograder` calls."""

import argparse
from pathlib import Path

from treeproof.gradescope.autograder import grade

parser = argparse.ArgumentParser(prog="python -m treeproof.gradescope")
parser.add_argument("root", type=Path, help="The folder with source/, submission/ and results/.")
parser.add_argument("--user", help="Who runs the submission.")
parser.add_argument("--python", help="The interpreter that runs the submission.")
grade(**vars(parser.parse_args()))
