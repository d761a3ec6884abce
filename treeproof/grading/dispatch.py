"""Handing the students to pytest-xdist, and taking each result as it comes."""

import json
import os
import pickle
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pytest

from treeproof.errors import UsageError
from treeproof.grading.jobs import VERSION, Conditions, Job
from treeproof.grading.unpacking import read_files
from treeproof.result import Result
from treeproof.suite.running import pytest_arguments, run_pytest

Receiver = Callable[[Job, Result], None]


def dispatch(
    conditions: Conditions,
    jobs: Sequence[Job],
    receive: Receiver,
    *,
    workers: int,
    tx: Sequence[str],
    scratch: Path,
) -> None:
    controller = Controller(conditions, jobs, receive)
    arguments = pytest_arguments()
    plugins: list[object] = [controller]
    if tx or min(workers, len(jobs)) > 1:
        specs = tx or [f"{min(workers, len(jobs))}*popen"]
        arguments += ["-p", "xdist.plugin", "-p", "treeproof.grading.worker", "--dist=load"]
        arguments += ["--maxschedchunk=1", f"--max-worker-restart={len(jobs)}"]
        arguments += [f"--tx={spec}" for spec in specs]
    else:
        from treeproof.grading.worker import Worker

        plugins.append(Worker(conditions, jobs))

    # A starting worker imports from its working folder, where a student's file may be lying.
    home = Path.cwd()
    os.chdir(scratch)
    try:
        status = run_pytest(arguments, plugins)
    finally:
        os.chdir(home)
    if controller.failure:
        raise controller.failure
    if status == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if controller.waiting:
        raise UsageError(
            f"The workers stopped early: {controller.last_words}\n"
            f"Each needs treeproof {VERSION}. Run the command again to resume."
        )


class Controller:
    def __init__(self, conditions: Conditions, jobs: Sequence[Job], receive: Receiver) -> None:
        self.conditions = conditions
        self.jobs = jobs
        self.receive = receive
        self.waiting = len(jobs)
        self.failure: BaseException | None = None
        self.last_words = "they gave no reason."

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        """Also how xdist reports a `--tx` that it cannot start. True silences the traceback."""
        self._note(excinfo.exconly())
        return True

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, error: object) -> None:
        if error:
            self._note(error)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._note(report.longreprtext)

    def _note(self, traceback: object) -> None:
        self.last_words = str(traceback).strip().splitlines()[-1]

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        courier = None
        if node.gateway.spec.chdir:
            courier = node.gateway.newchannel()
            courier.setcallback(lambda number: courier.send(self._parcel(self.jobs[int(number)])))
        work = pickle.dumps((self.conditions, self.jobs))
        node.workerinput.update(treeproof=VERSION, work=work, courier=courier)

    def _parcel(self, job: Job) -> tuple[dict[str, bytes], dict[str, bytes]]:
        return dict(read_files(Path(job.folder))), job.adapters()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        try:
            self.receive(self.jobs[int(report.nodeid)], self._result(report))
        except (UsageError, OSError) as error:
            self.failure = error
            pytest.exit(str(error))
        self.waiting -= 1

    def _result(self, report: Any) -> Result:
        if hasattr(report, "wrong_call"):
            raise UsageError(report.wrong_call)
        if hasattr(report, "seen"):
            return Result.from_json(json.loads(report.seen))
        cause = getattr(report, "trouble", "its worker died")
        error = f"treeproof could not finish this submission ({cause}). The next run tries again."
        return Result("", self.conditions.request.seed, error=error, obstacle="interrupted")
