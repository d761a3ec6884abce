from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings

from tests.conformance.results import NUMBERS, result, results
from treeproof.reports.junit import junit
from treeproof.result import ClauseResult, Counterexample


def suite_of(one):
    return fromstring(junit(one).encode()).find("testsuite")


@pytest.mark.parametrize(
    ("status", "fields", "outcomes"),
    [
        ("pass", {}, []),
        ("fail", {}, [("failure", "seen")]),
        ("error", {}, [("error", "seen")]),
        ("skip", {"required": False}, [("skipped", "seen")]),
        ("fail", {"required": False}, [("skipped", "Not required: seen")]),
        ("fail", {"known_failure": "why"}, [("skipped", "Known failure: why")]),
        (
            "pass",
            {"known_failure": "why"},
            [("failure", f"split.best.{NUMBERS} is listed as a known failure, but it passes.")],
        ),
    ],
)
def test_only_what_fails_the_run_fails_a_case(status, fields, outcomes):
    clause = ClauseResult("split.best", NUMBERS, status, "seen", **fields)
    case = suite_of(result(clause)).find("testcase")
    assert case.attrib == {"classname": "mine", "name": f"split.best[{NUMBERS}]"}
    assert [(child.tag, child.get("message")) for child in case] == outcomes


def test_a_failure_carries_the_code_that_repeats_it():
    example = Counterexample([[1]], [0], {}, snippet="assert a < b")
    clause = ClauseResult("split.best", NUMBERS, "fail", counterexample=example)
    assert "assert a < b" in suite_of(result(clause)).findtext("testcase/failure")


def test_a_run_that_tested_nothing_is_an_error():
    suite = suite_of(result(error="It did not start."))
    assert (suite.get("tests"), suite.get("errors")) == ("1", "1")


@settings(max_examples=40, derandomize=True, deadline=None)
@given(results())
def test_any_text_gives_well_formed_xml_with_the_right_counts(one):
    suite, statuses = suite_of(one), [clause.status for clause in one.clauses]
    assert int(suite.get("tests")) == len(statuses)
    assert int(suite.get("errors")) == statuses.count("error")
