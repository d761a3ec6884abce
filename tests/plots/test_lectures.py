import subprocess
import sys

from click.testing import CliRunner

from treeproof.cli.main import main
from treeproof.lectures import page


def test_the_page_differs_from_the_lectures_only_in_its_errata(tmp_path, monkeypatch):
    lectures = page.lectures()
    differences = {
        (str(fact.computed), str(fact.stated), bool(section.erratum))
        for sections in lectures.values()
        for section in sections
        for fact in section.facts
        if not fact.agrees
    }
    assert differences == {
        ("7.4", "7.9", True),
        ("0.37", "0.43", True),
        ("0.35", "0.41", True),
        ("39", "20", True),
    }

    monkeypatch.setattr(page, "lectures", lambda: lectures)  # Once is slow enough.
    assert CliRunner().invoke(main, ["lectures", "--out", tmp_path / "notes"]).exit_code == 0
    html = (tmp_path / "notes" / "index.html").read_text(encoding="utf-8")
    assert html.count("<img ") == html.count('src="data:image/png;base64,iVBOR') > 40
    assert html.count("Erratum.") == 4


def test_without_matplotlib_the_extra_is_named(tmp_path):
    script = "import sys; sys.modules['matplotlib'] = None; from treeproof.cli.main import main"
    command = [sys.executable, "-c", f"{script}; main()", "lectures", "--out", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "the extra `plot`" in done.stderr) == (2, True)
