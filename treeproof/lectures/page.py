"""The sections as one HTML file, with the pictures inside it."""

from base64 import b64encode

from matplotlib.figure import Figure

from treeproof.lectures import batra, ervin
from treeproof.lectures.exhibits import Section
from treeproof.plots import canvas
from treeproof.reports.pages import render


def lectures() -> dict[str, list[Section]]:
    return {
        "Joshua Ervin, “Decision Tree Classification” (University of Washington, CSE 416)": (
            ervin.sections()
        ),
        "Nipun Batra and teaching staff, “Decision Trees II and Bias/Variance and "
        "Cross-Validation” (IIT Gandhinagar, 2020)": batra.sections(),
    }


def page() -> str:
    return render("lectures.html.jinja", lectures=lectures(), data_url=_data_url)


def _data_url(figure: Figure) -> str:
    return "data:image/png;base64," + b64encode(canvas.image(figure, "png")).decode()
