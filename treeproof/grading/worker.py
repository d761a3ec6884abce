"""The pytest plugin that makes each student one item, which reruns the collected suite."""

import json
import os
import pickle
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from treeproof.contract import Unloadable
from treeproof.errors import UsageError
from treeproof.grading.jobs import VERSION, Conditions, Job
from treeproof.grading.unpacking import write_files
from treeproof.result import Result
from treeproof.submission.opening import open_submission, warm_up
from treeproof.suite.running import rerun


def pytest_configure(config: pytest.Config) -> None:
    given = getattr(config, "workerinput", None)
    if given is None:
        return
    if given["treeproof"] != VERSION:
        raise pytest.UsageError(f"A worker has treeproof {VERSION}, not {given['treeproof']}.")
    # xdist adds the worker's folder, and a submission may read whatever it can import from.
    folders = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    os.environ["PYTHONPATH"] = os.pathsep.join(one for one in folders if one != os.getcwd())
    conditions, jobs = pickle.loads(given["work"])
    config.pluginmanager.register(Worker(conditions, jobs, given["courier"]))


class StudentItem(pytest.Item):
    job: Job

    def runtest(self) -> None:
        raise NotImplementedError("The suite's items cannot run inside another's set-up.")


class Worker:
    def __init__(self, conditions: Conditions, jobs: Sequence[Job], courier: Any = None) -> None:
        self.conditions = conditions
        self.jobs = jobs
        self.courier = courier
        """An execnet channel that brings a job's files, unless the worker shares our folders."""
        self.suite: list[pytest.Item] = []
        with suppress(UsageError):  # The first student's report carries it to the instructor.
            warm_up(conditions.python)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        self.suite = items[:]
        items.clear()
        for number, job in enumerate(self.jobs):
            item = StudentItem.from_parent(session, name=str(number), nodeid=str(number))
            item.job = job
            items.append(item)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> bool | None:
        if not isinstance(item, StudentItem):
            return None
        outcome: dict[str, Any]
        try:
            outcome = {"seen": json.dumps(self._test(item).to_json())}
        except UsageError as error:
            outcome = {"wrong_call": str(error)}
        except Exception as error:
            outcome = {"trouble": repr(error)}
        report = pytest.TestReport(item.nodeid, ("", 0, ""), {}, "passed", None, "call", **outcome)
        item.ihook.pytest_runtest_logreport(report=report)
        return True

    def _test(self, item: StudentItem) -> Result:
        conditions = self.conditions
        try:
            with (
                self._at_hand(item) as job,
                open_submission(
                    Path(job.folder, job.file),
                    interface=job.interface,
                    folder=job.adapter_folder,
                    limits=conditions.limits,
                    python=conditions.python,
                    confinement=conditions.confinement,
                    grading=True,
                ) as backend,
            ):
                return rerun(self.suite, backend, conditions.request)
        except Unloadable as error:
            return Result("", conditions.request.seed, error=error.message, obstacle=error.obstacle)

    @contextmanager
    def _at_hand(self, item: StudentItem) -> Iterator[Job]:
        if self.courier is None:
            yield item.job
            return
        self.courier.send(item.nodeid)
        files, adapters = self.courier.receive()
        with tempfile.TemporaryDirectory(prefix="treeproof-") as name:
            folder, adapter_folder = Path(name, "submission", item.job.key), Path(name, "adapter")
            write_files(files, folder)
            write_files(adapters, adapter_folder)
            yield replace(item.job, folder=str(folder), adapter_folder=str(adapter_folder))
