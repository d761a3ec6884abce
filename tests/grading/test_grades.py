import csv
import io

import pytest

from tests.grading.results import VARIANT, failing, grade_of, seen
from treeproof.errors import UsageError
from treeproof.grading.class_list import choose_parts
from treeproof.grading.overrides import TEMPLATE, Override, read_overrides
from treeproof.grading.spreadsheet import grades_csv
from treeproof.result import ClauseResult, Result

NO_TORCH = Result("", 7, error="It needs torch.", obstacle="missing_package")


@pytest.fixture
def overrides(tmp_path):
    def overrides(text):
        (tmp_path / "overrides.toml").write_text(text)
        return read_overrides(tmp_path / "overrides.toml", ["student-01", "student-02"])

    return overrides


def test_the_templates_examples_work(overrides, tmp_path):
    assert overrides(TEMPLATE) == {}
    (tmp_path / "student-02.py").write_text("def fit(X, y): ...\ndef predict(tree, X): ...")
    examples = "\n".join(line[2:] for line in TEMPLATE.splitlines()[2:])
    assert overrides("\ufeff" + examples) == {
        "student-01": Override(adjustment=-2, reason="Two days late."),
        "student-02": Override(interface={"class": "MyTree", "adapter": "student-02.py"}),
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[student-1]", "did you mean 'student-01'"),
        ("student-01 = 3", "in brackets"),
        ("[student-01]\nadjust = 1", "did you mean 'adjustment'"),
        ("[student-01]\nadjustment = 1", "needs a `reason`"),
        ("[student-01]\nscore = '1'\nreason = 'r'", "without quotes"),
        ("[student-01]\nscore = nan\nreason = 'r'", "must be a number"),
        ("[student-01]\nscore = -1\nreason = 'r'", "use `adjustment`"),
        ("[student-01]\nscore = 1\nadjustment = 1\nreason = 'r'", "not both"),
        ("[student-01.interface]\nadapter = 'absent.py'", "absent.py cannot be read"),
        ("[student-01", "TOML"),
    ],
)
def test_a_mistake_in_the_overrides_is_named(overrides, text, words):
    with pytest.raises(UsageError, match=words):
        overrides(text)


@pytest.mark.parametrize(
    ("override", "score"),
    [({}, 3), ({"adjustment": 0.1}, 3.1), ({"adjustment": -5}, 0), ({"score": 0}, 0)],
)
def test_an_override_changes_the_score_and_not_the_verdict(override, score):
    result = grade_of("s1", seen(failing("split.best")), **override).result
    assert (result.score, result.max_score, result.verdict) == (score, 12, "fail")


def test_a_review_ends_with_the_instructors_score():
    assert grade_of("s1", NO_TORCH, adjustment=-1).needs_review
    assert not grade_of("s1", NO_TORCH, score=8).needs_review


def test_the_spreadsheet_has_each_clauses_points_and_no_formula():
    grades = [
        grade_of("=s1", seen(failing("split.best")), "+a,\n\x1bb", adjustment=-1, reason="@r"),
        grade_of("s2", NO_TORCH),
    ]
    first, second = csv.DictReader(io.StringIO(grades_csv(grades)))
    assert [first[key] for key in ("student", "name", "reason")] == ["'=s1", "'+a,  b", "'@r"]
    assert [first[key] for key in ("score", "max_score", "adjustment")] == ["2", "12", "-1"]
    assert [first[f"{id} {VARIANT}"] for id in ("split.best", "split.midpoint")] == ["0", "2"]
    assert [second[key] for key in ("verdict", "review")] == ["error", "yes"]
    assert second["note"] == "It needs torch."


def offering(*variants):
    return Result("", 7, clauses=[ClauseResult("split.best", one, "fail") for one in variants])


def test_the_class_is_held_to_what_most_of_it_offers():
    results = [offering("a", "b"), offering("a", "b", "c"), offering("a"), NO_TORCH, NO_TORCH]
    assert choose_parts(results) == [("split.best", "a"), ("split.best", "b")]


def test_a_divided_class_is_held_to_its_commonest_offer():
    results = [offering("a"), offering("b"), offering("b"), offering("c")]
    assert choose_parts(results) == [("split.best", "b")]
    assert choose_parts([NO_TORCH]) == []
