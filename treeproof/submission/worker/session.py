"""One submission, answering requests."""

from __future__ import annotations

import runpy
from typing import Any


class Session:
    def __init__(self, target: str, interface: dict[str, Any], folder: str | None) -> None:
        self.target = target

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        import numpy as np

        try:
            if request["op"] == "hello":
                found = runpy.run_path(self.target).values()
                self.tree = next(c for c in found if isinstance(c, type) and hasattr(c, "fit"))
                supports = ["classification", "numeric", "max_depth"]
                return {"name": self.tree.__name__, "supports": supports, "notes": []}
            if request["op"] == "fit":
                self.model = self.tree(**request["params"])
                self.model.fit(np.array(request["X"]), np.array(request["y"]))
                return {}
            return {"predictions": np.ravel(self.model.predict(np.array(request["X"]))).tolist()}
        except (Exception, SystemExit) as error:
            return {"error": f"{type(error).__name__}: {error}", "obstacle": "load_failed"}
