"""HTML pages: one file each, working offline, with every value escaped.

A page's template extends `page.html.jinja`, and fills its blocks `title`, `style` and `body`.
"""

from functools import cache
from typing import Any

import jinja2


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("treeproof.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)
