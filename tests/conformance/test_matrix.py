import io
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from markdown_it import MarkdownIt
from rich.console import Console

from tests.conformance.results import CLASSES, NUMBERS, result, results
from treeproof.reports import matrix
from treeproof.result import ClauseResult

MARKUP = "<b>x</b> | *y* [red]z[/red] `w` \\ &amp; \x1b[2J\n# h"


def best(status, variant=NUMBERS, **fields):
    return ClauseResult("split.best", variant, status, **fields)


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


def rendered(table):
    return Page(MarkdownIt("commonmark").enable("table").render(matrix.markdown(table)))


def printed(table, width=200):
    console = Console(file=io.StringIO(), width=width)
    console.print(matrix.terminal(table, width))
    return console.file.getvalue()


@pytest.mark.parametrize(
    ("clauses", "text"),
    [
        ([best("pass"), best("skip", CLASSES)], "pass"),
        ([best("skip")], "–"),
        ([best("fail"), best("pass", CLASSES)], "fail 1/2"),
        ([best("error")], "error"),
        ([best("fail", convention=True)], "differs"),
        ([best("fail", required=False)], "miss"),
        ([best("error", known_failure="why")], "known"),
        ([best("fail", known_failure="why"), best("fail", CLASSES)], "fail 1/2"),
        ([best("pass", known_failure="why")], "stale"),
        ([best("skip", known_failure="why")], "stale"),
    ],
)
def test_a_cell_shows_the_gravest_of_its_variants(clauses, text):
    [cell] = matrix.tabulate([result(*clauses)]).rows["split.best"]
    assert cell.text == text


def test_rows_follow_the_specification_and_gaps_are_untested():
    other = result(ClauseResult("leaf.mean", NUMBERS, "pass"), target="other")
    rows = matrix.tabulate([result(best("fail")), other]).rows
    assert [(id, [cell.text for cell in cells]) for id, cells in rows.items()] == [
        ("leaf.mean", ["–", "pass"]),
        ("split.best", ["fail", "–"]),
    ]


def test_a_backend_that_could_not_run_says_why():
    table = matrix.tabulate([result(error="It did not start.")])
    for text in printed(table), matrix.markdown(table), matrix.html(table):
        assert "It did not start." in text


def test_many_backends_are_printed_in_several_tables_with_no_word_broken():
    names = [f"backend-{number}" for number in range(9)]
    text = printed(matrix.tabulate([result(best("pass"), target=name) for name in names]), 43)
    headings = [line.split() for line in text.splitlines() if line.startswith(" ") and "-" in line]
    assert headings == [names[:3], names[3:6], names[6:]]


def test_a_backends_words_stay_text():
    table = matrix.tabulate([result(best("fail", message=MARKUP), target=MARKUP, version=MARKUP)])
    visible = MARKUP.split(" \x1b")[0]
    for page in rendered(table), Page(matrix.html(table)):
        assert not {"b", "em"} & set(page.tags)
        assert any(visible in text for text in page.texts)
    assert visible in printed(table)
    assert "\x1b" not in printed(table)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(results())
def test_markdown_has_a_cell_for_each_clause_and_the_verdict(one):
    tags = rendered(matrix.tabulate([one])).tags
    assert tags.count("th") == 2
    assert tags.count("td") == 2 * (len({clause.id for clause in one.clauses}) + 1)
