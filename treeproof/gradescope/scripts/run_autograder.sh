#!/usr/bin/env bash
# Gradescope runs this as root, in a new container for each submission.
set -euo pipefail
umask 022

# The user `student` gets a copy of the submission, and none of these.
chmod o= /autograder/*

# This binds `student`, even on a kernel that offers no confinement, and does not bind root.
ulimit -u 256

exec /opt/treeproof/bin/python -I -m treeproof.gradescope /autograder \
    --user student --python /opt/course/bin/python
