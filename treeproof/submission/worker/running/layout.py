"""How a table is handed to the student's code, written as the lines that build it."""

from __future__ import annotations

from typing import Any, NamedTuple

DATA = ("arrays", "frames", "lists", "dicts", "pairs", "records")


class Lines(NamedTuple):
    """Assignments in order, as templates, and the values that fill them."""

    templates: dict[str, str]
    values: dict[str, Any]


class Layout(NamedTuple):
    data: str = "arrays"
    column_names: str = "numbers"
    levels: str = "codes"
    labels: str | tuple[Any, ...] = "numbers"
    """Also `text`, or the only two labels that the code knows."""
    target: str = "label"

    def features(self, count: int) -> list[Any]:
        return [f"x{n}" if self.column_names == "text" else n for n in range(count)]

    def target_of(self, count: int) -> Any:
        by_position = self.data in ("arrays", "lists") and self.column_names == "numbers"
        return count if by_position else self.target

    def spelling(self, fit: dict[str, Any]) -> dict[Any, Any]:
        """Each training label, as the student's code gets it."""
        if fit["task"] != "classification":
            return {}
        labels = sorted(set(fit["y"]))
        if isinstance(self.labels, tuple) and set(labels) <= {0, 1}:
            return {label: self.labels[int(label)] for label in labels}
        if isinstance(self.labels, tuple) and len(labels) <= 2:
            return dict(zip(labels, self.labels))
        as_text = self.labels == "text" and not isinstance(labels[0], str)
        return {label: f"class {label}" if as_text else label for label in labels}

    def training(self, fit: dict[str, Any]) -> Lines:
        spelling = self.spelling(fit)
        labels = [spelling[label] if spelling else float(label) for label in fit["y"]]
        return self._lines(fit, fit["X"], labels, fit.get("index"))

    def probing(self, fit: dict[str, Any], X: list[list[Any]]) -> Lines:
        """Code that wants a label beside each new row gets the same one for all."""
        label = self.spelling(fit).get(fit["y"][0], 0.0)
        return self._lines(fit, X, [label] * len(X), None)

    def _lines(
        self, fit: dict[str, Any], X: list[list[Any]], labels: list[Any], index: list[int] | None
    ) -> Lines:
        flags = fit["categorical"]
        names = self.features(len(flags))
        rows = self._rows(X, flags)
        values: dict[str, Any] = {"rows": rows, "labels": labels, "names": names, "index": index}
        if self.data == "frames":
            known = [*self._rows(fit["X"], flags), *rows] if any(flags) else []
            values["levels"] = {
                name: sorted({row[column] for row in known})
                for column, name in enumerate(names)
                if flags[column]
            }
            return Lines(self._frames(values, fit["task"]), values)
        if self.data == "arrays":
            return Lines(_arrays(rows, labels), values)
        return Lines(_PLAIN[self.data], values)

    def _rows(self, X: list[list[Any]], flags: list[bool]) -> list[list[Any]]:
        return [
            [self._level(cell) if flag else float(cell) for cell, flag in zip(row, flags)]
            for row in X
        ]

    def _level(self, level: Any) -> Any:
        if isinstance(level, str):
            return level
        code = int(level) if level == int(level) else level
        return f"v{code}" if self.levels == "text" else code

    def _frames(self, values: dict[str, Any], task: str) -> dict[str, str]:
        index = ", index={index}" if values["index"] else ""
        named = self.column_names == "text"
        X = f"pd.DataFrame({{rows}}{', columns={names}' if named else ''}{index})"
        kind = ""
        if self.levels == "category":
            kind = ', dtype="category"' if task == "classification" else ""
            if values["levels"]:
                X += ".astype({{c: pd.CategoricalDtype(v) for c, v in {levels}.items()}})"
        else:
            # pandas 3 has a type for text, which code that tests for `object` does not know.
            kind = ", dtype=object" if _has_text(values["labels"]) else ""
            values["texts"] = [name for name, found in values["levels"].items() if _has_text(found)]
            if values["texts"]:
                X += ".astype(dict.fromkeys({texts}, object))"
        y = f"pd.Series({{labels}}{index}{kind}{', name=target' if named else ''})"
        return {"X": X, "y": y, "data": "X.assign(**{{target: y}})"}


def _has_text(values: list[Any]) -> bool:
    return any(isinstance(value, str) for value in values)


def _arrays(rows: list[list[Any]], labels: list[Any]) -> dict[str, str]:
    X = "np.array({rows}, dtype=object)" if _has_text(rows[0]) else "np.array({rows})"
    y = "y.astype(object)" if _has_text(labels) else "y"
    return {"X": X, "y": "np.array({labels})", "data": f"np.column_stack([X, {y}])"}


_DICTS = "[dict(zip({names}, row)) for row in {rows}]"
_RECORDS = "[types.SimpleNamespace(**dict(zip({names}, row))) for row in {rows}]"
_PLAIN = {
    data: {"X": X, "y": "{labels}", "data": f"[{example} for row, label in zip(X, y)]"}
    for data, X, example in (
        ("lists", "{rows}", "[*row, label]"),
        ("dicts", _DICTS, "{{**row, target: label}}"),
        ("pairs", _DICTS, "(row, label)"),
        ("records", _RECORDS, "types.SimpleNamespace(**vars(row), **{{target: label}})"),
    )
}
