import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from treeproof.errors import UsageError
from treeproof.grading.filling import fill
from treeproof.grading.grade import Grade
from treeproof.grading.gradebook import read_gradebook
from treeproof.grading.student import Student
from treeproof.result import Result

CANVAS = (
    "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Quiz (3301),Trees (3307),Final Score\r\n"
    ",,,,,,Manual Posting,\r\n"
    "    Points Possible,,,,,10.00,100.00,(read only)\r\n"
    '"One, Student",4101,0071,one@example.org,"A1",7.50,{},75\r\n'
    '"Two, Stüdent",4102,4101,two,A1,EX,{},\r\n'
    '"Three, Student",4103,,three,A1,,{},\r\n'
)
MOODLE = (
    'Identifier,"Full name","Email address",Status,Group,Grade,"Maximum Grade",'
    '"Feedback comments"\n'
    '"Participant 71","Student One",one@example.org,Submitted,"Group A",{},10.00,"a ""b""\nc"\n'
    '"Participant 72","Student Two",two@example.org,Submitted,"Group A",{},10.00,\n'
    '"Participant 5","Student Three",three@example.org,Submitted,"Group B",{},10.00,'
)


def graded(score, name="someone", review=False, **ids):
    result = Result(name, 0, score=score, max_score=20)
    return Grade(Student(name, name, name, ids=ids), result, needs_review=review)


@pytest.fixture
def filled(tmp_path):
    def filled(text, grades, column=None):
        (tmp_path / "book.csv").write_bytes(text.encode())
        return fill(read_gradebook(tmp_path / "book.csv", column), grades)

    return filled


@pytest.mark.parametrize("column", ["Trees", "3307", "Trees (3307)"])
def test_canvas_changes_only_the_matched_cells(filled, column):
    grades = [graded(17.5, canvas="4101"), graded(0, canvas="4102"), graded(3, "x", canvas="9")]
    book = filled(CANVAS.format("", '"12"', "55"), grades, column)
    assert book.text == CANVAS.format("87.5", '"0"', "55")
    assert (book.unmatched, book.absent, book.maximum) == (["x"], ["Three, Student"], 100)


def test_excused_reviewed_and_doubly_claimed_cells_are_untouched(filled):
    grades = [
        graded(20, canvas="4101"),
        graded(0, review=True, canvas="4102"),
        graded(1, "a", canvas="4103"),
        graded(2, "b", any="three"),
    ]
    before = CANVAS.format("ex", "9", "")
    book = filled(before, grades, "Trees")
    assert book.text == before
    assert book.held == [
        "One, Student (excused)",
        "Two, Stüdent (to review)",
        "Three, Student (matches a and b)",
    ]


@pytest.mark.parametrize(
    "ids",
    [
        {"any": "0071"},
        {"any": "One"},
        {"any": "student_one"},
        {"any": "one@example.org"},
        {"sid": "0071", "email": ""},
        {"sid": "", "email": "ONE@example.org"},
    ],
)
def test_other_downloads_match_by_number_login_or_name(filled, ids):
    book = filled(CANVAS.format("", "", ""), [graded(20, **ids)], "Trees")
    assert book.text == CANVAS.format("100", "", "")


@pytest.mark.parametrize("ids", [{"any": "4101"}, {"moodle": "4101"}, {"canvas": "0071"}])
def test_a_number_of_doubtful_kind_matches_nobody(filled, ids):
    assert filled(CANVAS.format("", "", ""), [graded(20, **ids)], "Trees").unmatched == ["someone"]


def test_canvas_with_split_names_semicolons_and_decimal_commas(filled):
    text = "LastName;FirstName;ID;Section;Trees (1)\nPoints Possible;;;;10,0\nOne;Student;41;A;{}\n"
    assert filled(text.format(""), [graded(15, canvas="41")]).text == text.format('"7,5"')


def test_canvas_after_a_trip_through_other_programs(filled):
    text = "Student,ID,Section,Trees\xa0(1)\nPoints\xa0Possible,,,10.0\n,41.0,A,{}\n"
    assert filled(text.format(""), [graded(15, canvas="41")], "Trees").text == text.format("7.5")


def test_moodle_participants_are_capped_at_the_maximum(filled):
    grades = [graded(25, "Student One", moodle="71"), graded(13, "Participant", moodle="5")]
    assert filled(MOODLE.format("", "", ""), grades).text == MOODLE.format("10", "", "6.5")


def test_a_moodle_group_fills_its_members_and_not_the_participant_with_its_id(filled):
    book = filled(MOODLE.format("", "", ""), [graded(10, "Group A", moodle="5")])
    assert book.text == MOODLE.format("5", "5", "")
    assert filled(book.text, [graded(10, "Group Z", moodle="5")]).unmatched == ["Group Z"]


def test_translated_moodle(filled):
    text = 'ID,Name,Status,Bewertung,Bestwertung\nTeilnehmer/in71,Student One,,{},"10,00"\n'
    grades = [graded(15, "Student One", moodle="71")]
    assert filled(text.format(""), grades, "Bewertung").text == text.format('"7,5"')
    with pytest.raises(UsageError, match=r"--gradebook-column.*Bewertung"):
        filled(text.format(""), grades)


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        (CANVAS, None, r"--gradebook-column: 'Quiz \(3301\)', 'Trees \(3307\)'"),
        (CANVAS, "Tree (3307)", "did you mean 'Trees"),
        (CANVAS.replace("Quiz", "Trees"), "Trees", "Several"),
        (CANVAS + "Four,4104\r\n", "Trees", "'Four' is shorter"),
        (MOODLE.replace("10.00", "Good"), None, "not on a scale"),
        ("name,score\none,3\n", None, "neither"),
        ("", None, "neither"),
    ],
)
def test_a_gradebook_that_cannot_be_filled_says_why(filled, text, column, words):
    with pytest.raises(UsageError, match=words):
        filled(text, [], column)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    cells=st.lists(st.text(',;" \r\na', max_size=5), min_size=4, max_size=4),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    delimiter=st.sampled_from(",;\t"),
)
def test_no_other_cell_changes(tmp_path_factory, cells, quoting, delimiter):
    def written(grade):
        text = io.StringIO()
        writer = csv.writer(text, quoting=quoting, delimiter=delimiter)
        writer.writerow(["Student", "ID", "Section", "Notes", "Trees (1)", "Total"])
        writer.writerow(["One" + cells[0], "41", cells[1], cells[2], grade, cells[3]])
        return text.getvalue()

    path = tmp_path_factory.getbasetemp() / "book.csv"
    path.write_bytes(written("").encode())
    assert fill(read_gradebook(path), [graded(7.25, canvas="41")]).text == written("7.25")
