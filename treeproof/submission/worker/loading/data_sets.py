"""Globals that hold the student's own data set, and that their tree reads behind its arguments.

Each gets the table that is being fitted instead, as it did when they ran it.
"""

from __future__ import annotations

import ast
import re

from .statements import Statement

HEADER = "[*features, target]"
FEATURE_NAMES = "list(features)"
BY_NAME = {
    r"(train(ing)?_?)?(df|data|data_?set|data_?frame)(_?train)?|train": "data",
    r"(train_?)?x(_?train)?": "X",
    r"(train_?)?y(_?train)?": "y",
    r"(all_?)?(features|attributes|(feature|attribute|attr)_?(names|list))": FEATURE_NAMES,
    r"headers?|(col|column)_?(names|headers)|columns": HEADER,
}


def replacements(statement: Statement) -> dict[str, str]:
    """Code for the new value of each such global that `statement` sets or alters."""
    if statement.is_definition or statement.is_import:
        return {}
    found = {
        name: code
        for name in statement.binds | statement.changes
        for pattern, code in BY_NAME.items()
        if re.fullmatch(pattern, name, re.IGNORECASE)
    }
    node = statement.node
    if isinstance(node, ast.Assign) and getattr(node.value, "attr", None) == "columns":
        return {**dict.fromkeys(statement.binds, HEADER), **found}
    return found
