import itertools
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.grading.browser import chromium_page
from tests.grading.results import POINTS, RUBRIC, example, failing, grade_of, seen
from treeproof.grading.folder import open_folder
from treeproof.grading.outputs import write_outputs
from treeproof.reports.class_page import MOST_BARS, common_mistakes, distribution
from treeproof.reports.drawing import draw
from treeproof.reports.findings import findings
from treeproof.result import Result, TreeNode

MARKUP = "</pre></svg><img src=x onerror=document.title=1><b id=bold>"
ODD_KEY = "s5 <i>#1%20&"


def grades():
    marked_up = failing(
        "leaf.majority", message=MARKUP, where=MARKUP, counterexample=example(label=MARKUP)
    )
    return [
        grade_of("s1", seen(failing("split.best", "unweighted", counterexample=example(rows=5)))),
        grade_of("s2", seen(failing("split.midpoint", "lower"))),
        grade_of("s3", seen(failing("split.best", "unweighted", counterexample=example(rows=3)))),
        grade_of("s4", Result("", 7, error="It needs torch.", obstacle="missing_package")),
        grade_of(ODD_KEY, seen(marked_up), name=MARKUP, adjustment=-0.5, reason=MARKUP),
        grade_of("s10", seen()),
    ]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    with open_folder(tmp_path_factory.mktemp("graded"), seed=7) as folder:
        write_outputs(folder, grades(), RUBRIC, None, [MARKUP])
    return folder.path


@pytest.fixture(scope="module")
def browser():
    with chromium_page() as page:
        yield page


@pytest.fixture
def page(browser, graded):
    browser.set_viewport_size({"width": 1200, "height": 800})
    browser.goto((graded / "index.html").as_uri())
    return browser


def test_the_class_page_needs_nothing_else(page):
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.reload()
    assert (requests, errors) == ([page.url], [])


def test_the_distribution_leaves_out_who_is_to_be_reviewed(page):
    bars = page.locator(".bars li").evaluate_all("bars => bars.map(bar => bar.innerText)")
    assert [bar.split() for bar in bars if "\n" in bar] == [["2", "3"], ["2", "10"], ["1", "12"]]
    assert "It needs torch." in page.inner_text("#attention")


def test_the_grid_sorts_by_number_and_by_clause(page):
    def after_clicking(heading):
        page.get_by_role("button", name=heading).click()
        return page.locator("#grid tbody a").all_inner_texts()

    assert after_clicking("score") == ["s4", "s1", "s3", "s2", ODD_KEY, "s10"]
    assert after_clicking("score")[0] == "s10"
    assert set(after_clicking("split.midpoint")[:2]) == {"s2", "s4"}
    assert after_clicking("student") == ["s1", "s2", "s3", "s4", ODD_KEY, "s10"]


def test_the_commonest_mistake_comes_first_with_its_smallest_example(page):
    first = page.locator(".finding").first
    assert first.locator("header").inner_text().split("\n") == [
        "The mistake is unweighted.",
        "2 students",
    ]
    assert first.locator("figure").first.locator("tbody tr").count() == 3
    assert first.locator("svg .leaf").count() == 2
    assert first.locator("td.fail").all_inner_texts() == ["b"]


def test_students_text_stays_text(page):
    assert MARKUP in page.inner_text("#mistakes ~ .finding:has(.fail:text('leaf.majority'))")
    assert page.locator("img, #bold, #grid i").count() == 0
    page.locator("#grid").get_by_role("link", name=ODD_KEY).click()
    assert page.inner_text("h1") == MARKUP
    assert f"from 11 to 10.5: {MARKUP}" in page.inner_text("main")
    assert page.locator("img, #bold").count() == 0


@pytest.mark.parametrize("name", ["index.html", "feedback/s1.html"])
def test_a_page_fits_a_phone(page, graded, name):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto((graded / name).as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_feedback_is_the_same_whoever_else_is_in_the_class(graded, tmp_path):
    with open_folder(tmp_path, seed=7) as folder:
        write_outputs(folder, grades()[:1], RUBRIC, None, [])
    assert (tmp_path / "feedback/s1.html").read_text() == (graded / "feedback/s1.html").read_text()


def test_a_student_to_review_is_shown_no_zero(graded):
    text = (graded / "feedback/s4.html").read_text()
    assert "Not scored yet" in text
    assert "0 / 12" not in text


def test_an_unexplained_bug_counts_once_under_its_most_basic_clause():
    row = grade_of("s1", seen(failing("split.best"), failing("leaf.majority"))).row
    assert [mistake.headline for mistake in common_mistakes([row])] == [
        "It fails leaf.majority, and no known mistake explains why."
    ]


def test_students_who_crash_alike_are_counted_together():
    crash = failing("split.best", message="KeyError: 0", counterexample=None)
    rows = [
        grade_of(key, seen(replace(crash, status="error", where=f"{key}.py:3"))).row for key in "ab"
    ]
    assert [(one.headline, one.students) for one in common_mistakes(rows)] == [
        ("KeyError: 0", rows)
    ]


def test_one_hang_is_one_finding_however_many_clauses_it_costs():
    hangs = [replace(failing(id, message="It hung."), status="error") for id in POINTS]
    assert [finding.lost for finding in findings(grade_of("s1", seen(*hangs)).result)] == [12]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(cents=st.lists(st.integers(0, 30_000)), most=st.integers(0, 200))
def test_every_score_is_in_the_bar_that_starts_below_it(cents, most):
    scores = [cent / 100 for cent in cents]
    bars = distribution(scores, most)
    assert len(bars) <= MOST_BARS + 1
    for place, bar in enumerate(bars):
        at_least = sum(score >= bar.start - 1e-9 for score in scores)
        assert at_least == sum(later.count for later in bars[place:])


def nodes(shape, depth=0):
    if isinstance(shape, str):
        return [TreeNode(depth, shape, [0], shape)]
    below = [node for child in shape for node in nodes(child, depth + 1)]
    return [TreeNode(depth, "x0 < 1", list(range(len(below))), None), *below]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.recursive(st.text("ab", max_size=30), lambda child: st.lists(child, min_size=2)))
def test_a_drawn_trees_boxes_lie_apart_and_inside_the_picture(shape):
    picture = draw(nodes(shape))
    for box in picture.boxes:
        assert box.width / 2 <= box.x <= picture.width - box.width / 2
    for one, other in itertools.combinations(picture.boxes, 2):
        beside = abs(one.x - other.x) >= (one.width + other.width) / 2
        assert beside or one.y + one.height < other.y or other.y + other.height < one.y
