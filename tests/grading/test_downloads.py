import stat
import struct
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.grading.downloads import as_folder, as_zip, contents, students_in, zipped
from treeproof.errors import UsageError
from treeproof.grading import unpacking
from treeproof.grading.roster import open_roster

RECORDS = """\
---
submission_51:
  :submitters:
  - :name: Student One
    :sid: 0071
    :email: one@example.org
  - :name: Student Two
    :sid:
    :email: two@example.org
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: &1 2026-03-02 09:15:00.120000000 Z
    time: *1
submission_52:
  :submitters: []
submission_53:
  :submitters:
  - :sid: 73
"""


@pytest.fixture(params=[as_folder, as_zip])
def download(request, tmp_path):
    return lambda files: request.param(files, tmp_path)


def test_each_file_or_subfolder_is_a_student(download):
    files = {
        "s1.py": "",
        "s2.v2/tree/base.py": "",
        "s2.v2/__pycache__/base.pyc": "",
        "s3.zip": zipped({"hw/tree.ipynb": "", "__MACOSX/hw/._tree.ipynb": ""}),
        "s4/": "",
        "s5/.DS_Store": "",
        "s6.pdf": "",
        "s7.zip": "cut short",
        "._s1.py": "",
        "__MACOSX/._s1.py": "",
    }
    assert contents(download(files)) == {
        "s1": ["s1.py"],
        "s2.v2": ["tree/base.py"],
        "s3": ["s3/hw/tree.ipynb"],
        "s4": "empty",
        "s5": "empty",
        "s6": "no_code",
        "s7": "unreadable",
    }


def test_a_zip_of_a_folder_is_that_folder_but_a_lone_subfolder_is_a_student(tmp_path):
    files = {"class/s1.py": "", "class/s2.py": ""}
    assert list(contents(as_zip(files, tmp_path))) == ["s1", "s2"]
    assert list(contents(as_folder(files, tmp_path))) == ["class"]


def test_namesakes_are_not_merged(download):
    source = download({"s1.py": "", "s1.ipynb": "", "s1/tree.py": "", "s2.py": ""})
    assert contents(source) == {
        "s1": ["tree.py"],
        "s1.ipynb": ["s1.ipynb"],
        "s1.py": ["s1.py"],
        "s2": ["s2.py"],
    }
    assert [bool(student.notes) for student in students_in(source)] == [True, True, True, False]


def test_canvas(download):
    source = download(
        {
            "studentone_4101_880012_tree-2.py": "",
            "studentone_4101_880013_my_utils-1.v2.py": "",
            "stüdent2_LATE_4102_880077_hw-0b0e3a52-1c5e-4b7e-9d41-7f2a6c1d9e10.zip": zipped(
                {"tree.py": ""}
            ),
            "studentthree_late_4103_880078_part-1.py": "",
            "studentthree_late_4103_880079_part-2.py": "",
            "studentfour_4104_link.html": "",
            "LATE_anon_x7Kq2_880080_2026_1_tree.py": "",
            "by-email.py": "",
        }
    )
    assert contents(source) == {
        "anon_x7Kq2": ["2026_1_tree.py"],
        "by-email": ["by-email.py"],
        "studentfour_4104": "no_code",
        "studentone_4101": ["my_utils.v2.py", "tree.py"],
        "studentthree_4103": ["part-1.py", "part-2.py"],
        "stüdent2_4102": ["hw/tree.py"],
    }
    students = students_in(source)
    assert [student.late for student in students] == [True, False, False, False, True, True]
    assert "part.py" in students[4].notes[0]


def test_names_that_only_look_like_canvas_are_plain(download):
    source = download({"one_2026_1_tree.py": "", "two_2026_1_tree.py": ""})
    assert list(contents(source)) == ["one_2026_1_tree", "two_2026_1_tree"]


def test_the_layout_can_be_given(download):
    source = download({"hw_1_101_one.py": "", "hw_1_102_two.py": ""})
    assert list(contents(source, "plain")) == ["hw_1_101_one", "hw_1_102_two"]
    with pytest.raises(UsageError, match="Moodle"):
        contents(source, "moodle")


def test_moodle(download):
    files = {
        "Student One_71_assignsubmission_file/src/tree.py": "",
        "Student One_71_assignsubmission_onlinetext/onlinetext.html": "",
        "Student One_72_assignsubmission_file_/tree.py": "",
        "Student Two_73_assignsubmission_file_my_tree.py": "",
        "Default group_assignsubmission_file/tree.py": "",
    }
    assert contents(download({f"ML-Trees-9/{name}": "" for name in files})) == {
        "Default group": ["tree.py"],
        "Student One_71": ["onlinetext/onlinetext.html", "src/tree.py"],
        "Student One_72": ["tree.py"],
        "Student Two_73": ["my_tree.py"],
    }


def test_gradescope_gives_each_member_of_a_group_a_row(download):
    files = {
        "export/submission_metadata.yml": RECORDS,
        "export/submission_51/src/tree.py": "",
        "export/submission_52/tree.py": "",
        "export/submission_54/tree.py": "",
    }
    assert contents(download(files)) == {
        "73": "empty",
        "Student One_0071": ["src/tree.py"],
        "Student Two_two@example.org": ["src/tree.py"],
        "submission_52": ["tree.py"],
        "submission_54": ["tree.py"],
    }


@pytest.mark.parametrize("records", ["", "[1, 2]", "a: [", "submission_1: 3"])
def test_damaged_gradescope_records_are_an_error(download, records):
    with pytest.raises(UsageError, match="Export the submissions again"):
        contents(download({"submission_metadata.yml": records, "submission_1/tree.py": ""}))


def link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth else {"tree.py": ""})


@pytest.mark.parametrize(
    ("files", "obstacle"),
    [
        ({"bad/../good/tree.py": ""}, "unsafe"),
        ({"bad\\..\\good\\tree.py": ""}, "unsafe"),
        ({"bad.zip": zipped({"tree.py": "", "../../outside.txt": ""})}, "unsafe"),
        ({"bad.zip": zipped({"/outside.py": ""})}, "unsafe"),
        ({"bad.zip": zipped({"C:/outside.py": ""})}, "unsafe"),
        ({link("bad/tree.py"): "../good/tree.py"}, "unreadable"),
        ({"bad.zip": zipped({link("tree.py"): "../good/tree.py"})}, "unreadable"),
        ({"bad/tree.py": bytes(2**20 + 1)}, "too_large"),
        ({"bad.zip": zipped({"a.py": bytes(2**19), "b.py": bytes(2**19 + 1)})}, "too_large"),
        ({"bad.zip": nested(3)}, "too_large"),
        ({"bad/" + "a/" * 50 + "tree.py": ""}, "too_large"),
    ],
)
def test_a_bad_entry_refuses_that_student_alone(tmp_path, files, obstacle):
    source = as_zip({"good/tree.py": "", **files}, tmp_path)
    assert contents(source) == {"bad": obstacle, "good": ["tree.py"]}


def test_an_entry_outside_every_students_folder_gets_its_own_row(tmp_path):
    source = as_zip({"class/s1.py": "", "../a.py": "", "class/../b.py": ""}, tmp_path)
    assert contents(source) == {".._a.py": "unsafe", ".._b.py": "unsafe", "s1": ["s1.py"]}


def test_a_link_in_a_folder_is_refused(tmp_path):
    source = as_folder({"s1/tree.py": "", "s2/tree.py": ""}, tmp_path)
    (source / "s2" / "helper.py").symlink_to(source / "s1" / "tree.py")
    (source / "s3").symlink_to(source / "s1")
    assert contents(source) == {"s1": ["tree.py"], "s2": "unreadable", "s3": "unreadable"}


def test_too_many_files(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MOST_FILES", 2)
    source = as_zip({"s1/a.py": "", "s1/b.py": "", "s1/c.py": "", "s2.py": ""}, tmp_path)
    assert contents(source) == {"s1": "too_large", "s2": ["s2.py"]}


def test_a_zip_that_understates_its_size_is_refused(tmp_path):
    honest = zipped({"tree.py": bytes(3 * 2**20)})
    lying = honest.replace(struct.pack("<I", 3 * 2**20), struct.pack("<I", 10))
    assert contents(as_folder({"s1.zip": lying}, tmp_path)) == {"s1": "unreadable"}


def test_a_data_set_or_a_spare_copy_stays_zipped(download):
    files = {
        "s1/tree.py": "",
        "s1/copy.zip": zipped({"tree.py": ""}),
        "s1/data.zip": zipped({"big.csv": bytes(2**21)}),
        "s2/report.ipynb": "",
        "s2/code.zip": zipped({"tree.py": ""}),
    }
    assert contents(download(files)) == {
        "s1": ["copy.zip", "data.zip", "tree.py"],
        "s2": ["code/tree.py", "report.ipynb"],
    }


@pytest.mark.parametrize("written", ["ö".encode(), "o\u0308".encode(), "ö".encode("cp437")])
def test_names_in_a_zip_without_the_utf8_flag(tmp_path, written):
    blank = "#" * len(written)
    source = tmp_path / "download.zip"
    source.write_bytes(zipped({f"s{blank}s.py": ""}).replace(blank.encode() + b"s", written + b"s"))
    assert list(contents(source)) == ["sös"]


def test_a_source_that_holds_no_class(tmp_path):
    (tmp_path / "tree.py").write_text("")
    (tmp_path / "empty").mkdir()
    for name, words in [("tree.py", "treeproof check"), ("empty", "no submissions"), ("x", "No ")]:
        with pytest.raises(UsageError, match=words):
            contents(tmp_path / name)


NAMES = st.text("aAé/\\. \n\x1b<=1", min_size=1, max_size=7)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(names=st.lists(NAMES, min_size=1, max_size=6, unique=True))
def test_every_file_belongs_to_one_student_with_a_safe_name(tmp_path_factory, names):
    files = {f"{name}.py": str(number) for number, name in enumerate(names)}
    with open_roster(as_zip(files, tmp_path_factory.getbasetemp())) as roster:
        keys = [student.key for student in roster.students]
        held = [e.read().decode() for one in roster.students for e in one.entries if e.read]
    assert sorted(held) == sorted(files.values())
    assert len({key.casefold() for key in keys}) == len(keys)
    assert all(key.isprintable() and "/" not in key and key.strip(".") for key in keys)
