from importlib import metadata
from types import SimpleNamespace

import pytest

from treeproof.contract import Backend, hookimpl, registry
from treeproof.errors import UsageError

OURS = {"reference", "naive", "sweep"}


class Stub(Backend):
    def __init__(self, name, supports=("numeric", "classification")):
        self.name, self.supports = name, supports

    def fit(self, table, params):
        raise NotImplementedError


def offering(*backends, hook="treeproof_backends"):
    return SimpleNamespace(**{hook: hookimpl(lambda: list(backends))})


def discovered(plugin):
    found = registry.discover([("theirs", plugin), ("good", offering(Stub("good")))])
    assert OURS | {"good"} <= set(found.backends)
    return found


def test_a_plugin_registers_its_backends():
    found = discovered(offering(Stub("oak"), Stub("elm")))
    assert (found.owners["oak"], found.owners["elm"], found.problems) == ("theirs", "theirs", [])


@pytest.mark.parametrize(
    ("plugin", "cause"),
    [
        (offering(Stub("oak"), hook="treeproof_backend"), "did you mean 'treeproof_backends'"),
        (SimpleNamespace(), "no function treeproof_backends"),
        (offering(Stub("sweep")), "'sweep' is taken by plugin 'treeproof'"),
        (offering(Stub("oak", ["regresion"])), "did you mean 'regression'"),
        (offering(Stub), "is not an instance"),
        (SimpleNamespace(treeproof_backends=hookimpl(lambda: 1 / 0)), "division by zero"),
    ],
)
def test_a_broken_plugin_is_named_and_the_others_still_run(plugin, cause):
    [problem] = discovered(plugin).problems
    assert "'theirs'" in problem
    assert cause in problem


def test_an_entry_point_that_fails_to_import_is_named(monkeypatch):
    broken = metadata.EntryPoint("theirs", "no_such_module", "treeproof")
    monkeypatch.setattr(metadata, "entry_points", lambda group: [broken])
    found = registry.discover()
    assert set(found.backends) >= OURS
    with pytest.raises(UsageError, match=r"'theirs' failed to import: .*no_such_module"):
        found.get("oak")
