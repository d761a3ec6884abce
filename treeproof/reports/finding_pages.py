"""Pages whose templates use the macros of `finding.html.jinja`."""

from typing import Any

from treeproof.clauses import CLAUSES
from treeproof.reports import drawing
from treeproof.reports.figures import counted, points_text
from treeproof.reports.pages import render
from treeproof.wording import value_text


def render_findings(template: str, **values: Any) -> str:
    return render(
        template,
        **values,
        rules=CLAUSES,
        marks={"pass": "✓", "fail": "✗", "error": "!"},
        drawing=drawing,
        points=points_text,
        counted=counted,
        text=value_text,
    )
