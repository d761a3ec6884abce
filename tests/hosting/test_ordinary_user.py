"""When the tests run as root, the guards are tried a second time without root."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.hosting.submissions import confined

NOBODY = 65534
# It may read past file modes, since the interpreter can be in root's home.
READING = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]


@confined
@pytest.mark.skipif(
    not (shutil.which("setpriv") and os.geteuid() == 0), reason="Only root can become another user."
)
def test_the_guards_hold_for_an_ordinary_user():
    nobody = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", *READING]
    here = Path(__file__).parent
    tests = ["test_guards.py", "test_hostile_class.py", "-k", "not scientific and not without_fork"]
    with tempfile.TemporaryDirectory() as home:
        os.chown(home, NOBODY, NOBODY)
        run = subprocess.run(
            [*nobody, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests],
            env={"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home},
            cwd=here,
            capture_output=True,
            text=True,
        )
    assert run.returncode == 0, run.stdout
    assert "skipped" not in run.stdout
