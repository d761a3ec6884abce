"""Finding the registered backends. One broken plugin never hides the others."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib import import_module, metadata

import pluggy

from treeproof.contract import hooks, vocabulary
from treeproof.contract.backend import Backend
from treeproof.errors import UsageError, unknown

BUILT_IN = "treeproof.backends.plugin"


@dataclass
class Registry:
    backends: dict[str, Backend] = field(default_factory=dict)
    owners: dict[str, str] = field(default_factory=dict)
    """The plugin that each backend came from."""
    problems: list[str] = field(default_factory=list)

    def get(self, name: str) -> Backend:
        if name in self.backends:
            return self.backends[name]
        if extra := import_module(BUILT_IN).EXTRAS.get(name):
            raise UsageError(f"The backend {name!r} needs treeproof's {extra!r} extra installed.")
        raise UsageError(" ".join([unknown("backend", name, self.backends), *self.problems]))

    def add(self, plugin_name: str, plugin: object) -> None:
        manager = pluggy.PluginManager(hooks.PROJECT)
        manager.add_hookspecs(hooks)
        try:
            manager.register(plugin, plugin_name)
            _require_hook(manager, plugin)
            for offered in manager.hook.treeproof_backends():
                for backend in [offered] if isinstance(offered, Backend) else offered:
                    self._admit(plugin_name, backend)
        except (Exception, SystemExit) as error:
            self.problems.append(f"Plugin {plugin_name!r} was left out: {error}")

    def _admit(self, plugin_name: str, backend: Backend) -> None:
        if not isinstance(backend, Backend):
            problem = f"{backend!r} is not an instance of treeproof.contract.Backend."
        elif backend.name in self.backends:
            problem = f"the name {backend.name!r} is taken by plugin {self.owners[backend.name]!r}."
        else:
            problem = vocabulary.unknown_word(backend.supports) or ""
        if problem:
            self.problems.append(f"A backend of plugin {plugin_name!r} was left out: {problem}")
        else:
            self.backends[backend.name], self.owners[backend.name] = backend, plugin_name


def discover(local_plugins: Iterable[tuple[str, object]] = ()) -> Registry:
    """Our own backends, then the installed plugins', then those of `local_plugins`."""
    registry = Registry()
    registry.add("treeproof", import_module(BUILT_IN))
    for entry_point in metadata.entry_points(group=hooks.PROJECT):
        try:
            plugin = entry_point.load()
        except (Exception, SystemExit) as error:
            reason = f"{type(error).__name__}: {error}"
            registry.problems.append(f"Plugin {entry_point.name!r} failed to import: {reason}")
        else:
            registry.add(entry_point.name, plugin)
    for name, plugin in local_plugins:
        registry.add(name, plugin)
    return registry


def _require_hook(manager: pluggy.PluginManager, plugin: object) -> None:
    """pluggy accepts a misspelt hook, and a plugin with none, in silence."""
    names = [caller.name for caller in manager.get_hookcallers(plugin) or ()]
    expected = hooks.treeproof_backends.__name__
    for name in names:
        if name != expected:
            raise LookupError(unknown("hook", name, [expected]))
    if not names:
        raise LookupError(f"it has no function {expected} marked with @hookimpl.")
