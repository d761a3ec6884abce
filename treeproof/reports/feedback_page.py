"""A student's page. It is made from their result alone, so it can show nobody else's."""

from treeproof.reports.finding_pages import render_findings
from treeproof.reports.findings import findings
from treeproof.result import Result


def feedback_page(title: str, name: str, result: Result, needs_review: bool = False) -> str:
    found = findings(result)
    return render_findings(
        "feedback.html.jinja",
        title=title,
        name=name,
        result=result,
        needs_review=needs_review,
        costly=[finding for finding in found if finding.required],
        beyond=[finding for finding in found if not finding.required],
    )
