"""Runs whole processes on one cache, and compares what they cost."""

import os
import shutil
import sqlite3
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

# Takes the work, what was measured, the figure, its limit and its unit.
Report = Callable[[str, str, float, float, str], None]
ONCE = ["syncworker", "once", "-q"]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes_written: float


class Runs:
    def __init__(self, home: Path, environment: dict[str, str], report: Report) -> None:
        self.home = home
        self.environment = environment
        self.report = report

    @property
    def database(self) -> Path:
        return Path(self.environment["SYNCWORKER_DATABASE"])

    def compare(self, work: str, pairs: Sequence[tuple[float, float]], must: float, unit: str = "ms") -> None:
        ours, theirs = (statistics.median(side) * 1000 for side in zip(*pairs))
        self.report(work, f"{ours:.2f} against {theirs:.2f} {unit}", statistics.median(a / b for a, b in pairs), must, "x")

    def count(self, rows: str, database: Path | None = None) -> int:
        with closing(sqlite3.connect(f"file:{database or self.database}?mode=ro", uri=True)) as connection:
            return int(connection.execute(f"SELECT count(*) FROM {rows}").fetchone()[0])

    def start(self, command: Sequence[str]) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(command, env=self.environment, cwd=self.home, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def run(self, command: Sequence[str], code: int = 0) -> Cost:
        started = time.perf_counter()
        _, status, usage = os.wait4(self.start(command).pid, 0)
        assert os.waitstatus_to_exitcode(status) == code, command[:3]
        return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_oublock * 512 / 1e6)

    def cold(self, command: Sequence[str], code: int = 0) -> Cost:
        folder = self.folder_filled_by(command)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        return self.run(command, code)

    def folder_filled_by(self, command: Sequence[str]) -> Path:
        return self.database.parent
