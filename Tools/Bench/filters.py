"""Filters over 100,000 entries beside their queries in the sqlite3 shell, and `syncquery new` beside `list`."""

import json
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from load import Report

COUNT = 100_000
NEWEST_FIRST = "min(coalesce(published_at, first_seen_at), first_seen_at) DESC"
MEMBERS = "list IN ('news', 'archive')"


class Case(NamedTuple):
    work: str
    keys: dict[str, object]
    # What gives the same entries through the views.
    query: str


CASES = [
    Case("that picks 1%", {"where": "score >= 990"},
         f"SELECT * FROM list_entries WHERE {MEMBERS} AND score >= 990 ORDER BY {NEWEST_FIRST}"),
    Case("by words", {"where": "score >= 990 OR mentions('group7')"},
         f"""SELECT * FROM list_entries WHERE {MEMBERS} AND (score >= 990 OR (source, id) IN (
               SELECT source, id FROM entry WHERE key IN (SELECT rowid FROM entry_search('group7')))) ORDER BY {NEWEST_FIRST}"""),
    Case("of the top 100", {"order_by": "score DESC", "limit": 100},
         f"SELECT *, min(position) FROM list_entries WHERE {MEMBERS} GROUP BY url ORDER BY score DESC LIMIT 100"),
    Case("that takes all", {},
         f"SELECT *, min(position) FROM list_entries WHERE {MEMBERS} GROUP BY url ORDER BY {NEWEST_FIRST}"),
]


def item(number: int, published_at: int, score: int) -> dict[str, object]:
    return {"id": number, "title": f"Item {number} of group{number % 100}", "url": f"https://example.com/posts/{number}",
            "text": f"Some words about number{number * 7919 % COUNT}.", "score": score, "published_at": published_at}


class Filters:
    def __init__(self, home: Path, environment: dict[str, str], files: str, report: Report) -> None:
        self.home = home
        self.environment = environment
        self.files = files
        self.report = report
        self.database = Path(environment["SYNCWORKER_DATABASE"])
        self.news: list[dict[str, object]] = []

    def measure(self) -> None:
        shutil.rmtree(self.database.parent, ignore_errors=True)
        self.publish("archive", [item(n, 1_700_000_000 - n * 7919 % COUNT, n * 31 % 1000) for n in range(COUNT)])
        for case in CASES:
            self.configure(case.keys)
            self.add_news()
            self.run("syncworker", "once")
            shell = ["sqlite3", "-readonly", str(self.database), case.query]
            self.compare(f"A filter {case.work} / sqlite3", self.rebuild, lambda: self.timed(*shell), 2, 9)
            count = json.loads(self.run("syncquery", "list", "pick", "--limit", "0", "--json"))["entry_count"]
            assert count == len(self.run(*shell).splitlines()), f"the two differ: {count}"

        new = ["syncquery", "new", "pick", "--cursor", "cursor", "--json"]
        self.run(*new)
        self.compare("syncquery new, with nothing new / list", lambda: self.timed(*new),
                     lambda: self.timed("syncquery", "list", "pick", "--page", "1", "--json"), 1, 101)

    def rebuild(self) -> float:
        """Milliseconds for a rebuild and its commit, as `once` reports them, after a new entry that goes on top."""
        self.add_news()
        table = [line.split() for line in self.run("syncworker", "once", "news").splitlines()]
        return next(float(row[-2]) for row in table if row[0] == "pick" and row[-1] == "ms")

    def add_news(self) -> None:
        number = len(self.news)
        self.news.insert(0, item(COUNT + number, 1_700_000_001 + number, 1000 + number))
        self.publish("news", self.news)

    def publish(self, name: str, items: list[dict[str, object]]) -> None:
        path = self.home / f"www/{name}.json"
        path.write_text(json.dumps(items))
        os.utime(path, (1_700_000_000, 1_700_000_000 + len(items)))

    def configure(self, keys: dict[str, object]) -> None:
        sources: dict[str, object] = {name: {"type": "json", "url": f"{self.files}/{name}.json"} for name in ("news", "archive")}
        pick: dict[str, object] = {"type": "filter", "from": list(sources), **keys}
        (self.home / "config.json").write_text(json.dumps({"limits": {"max_body": "32MB"}, "sources": sources | {"pick": pick}}))

    def compare(self, work: str, ours: Callable[[], float], theirs: Callable[[], float], must: float, runs: int) -> None:
        pairs = [(ours(), theirs()) for _ in range(runs)]
        medians = [statistics.median(side) for side in zip(*pairs)]
        self.report(work, f"{medians[0]:.1f} against {medians[1]:.1f} ms", statistics.median(a / b for a, b in pairs), must, "x")

    def run(self, *command: str) -> str:
        return subprocess.run(command, env=self.environment, cwd=self.home, check=True, capture_output=True, text=True).stdout

    def timed(self, *command: str) -> float:
        started = time.perf_counter()
        subprocess.run(command, env=self.environment, cwd=self.home, check=True, stdout=subprocess.DEVNULL)
        return (time.perf_counter() - started) * 1000
