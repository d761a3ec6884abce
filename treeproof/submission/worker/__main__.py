"""Run by path, under any Python: `session SETTINGS` for one submission, or `server FD`."""

import sys

if __name__ == "__main__":
    # Python put this folder first on the path, where its modules would hide a student's.
    here = sys.path.pop(0)

    import importlib
    import types

    package = sys.modules["_treeproof_worker"] = types.ModuleType("_treeproof_worker")
    package.__path__ = [here]
    role, argument = sys.argv[1:]
    del sys.argv[1:]
    module = {"session": "wire", "server": "fork_server"}[role]
    importlib.import_module(f"_treeproof_worker.{module}").main(argument)
