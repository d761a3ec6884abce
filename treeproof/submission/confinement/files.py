"""Landlock: everything is denied but reading what `Access` lists and writing to the scratch."""

import os
from contextlib import suppress

from landlockpy import AccessFS, Ruleset, Scope

from treeproof.submission.confinement.access import Access

SCOPES = Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET
READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
READ_FOLDER = READ_FILE | AccessFS.READ_DIR
DISCARD = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
WRITE_FOLDER = (
    READ_FOLDER
    | DISCARD
    | AccessFS.MAKE_DIR
    | AccessFS.MAKE_FIFO
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_SYM
    | AccessFS.REFER
    | AccessFS.REMOVE_DIR
    | AccessFS.REMOVE_FILE
)


def rules(access: Access, scratch: str) -> Ruleset:
    """For the child to enforce on itself. Rights that an older kernel lacks are left to seccomp."""
    ruleset = Ruleset(scoped=SCOPES)
    ruleset.allow_path(scratch, WRITE_FOLDER)
    ruleset.allow_path(os.devnull, DISCARD)
    grants = [(path, AccessFS.READ_DIR) for path in access.listable]
    grants += [
        (path, READ_FOLDER if os.path.isdir(path) else READ_FILE) for path in access.readable
    ]
    for path, rights in grants:
        with suppress(OSError):  # What is not there, or out of our own reach, stays denied.
            ruleset.allow_path(path, rights)
    return ruleset
