#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
umask 022

apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3-venv

# Two environments: the course's versions cannot clash with treeproof's, and neither replaces the
# system's python3, on which Gradescope itself runs.
python3 -m venv /opt/treeproof
/opt/treeproof/bin/pip install --no-cache-dir /autograder/source/treeproof-*.whl
python3 -m venv /opt/course
/opt/course/bin/pip install --no-cache-dir numpy -r /autograder/source/requirements.txt

useradd --no-create-home --shell /usr/sbin/nologin student
