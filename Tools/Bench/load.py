"""A heavy user's feeds, side by side with newsboat and curl, and the bytes that an unchanged cycle writes."""

import json
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from blogs import Blogs
from runs import ONCE, Report, Runs

NEWSBOAT = ["newsboat", "-q", "-C", "newsboat.conf", "-u", "urls", "-c", "newsboat/cache.db", "-x", "reload"]


class Load(Runs):
    def __init__(self, home: Path, environment: dict[str, str], report: Report) -> None:
        super().__init__(home, environment | {"LANG": "C.UTF-8"}, report)
        self.blogs = Blogs(home)

    def measure(self) -> None:
        with self.blogs.served():
            self.ordinary_day()
            self.ten_times_as_many()
            self.over_max_size()

    def ordinary_day(self) -> None:
        self.blogs.start(blogs=300, posts=30, size=4000)
        self.blogs.subscribe({"max_size": "1GB"})
        pairs = [(self.cold(ONCE), self.cold(NEWSBOAT)) for _ in range(3)]
        self.compare("300 feeds, first load / newsboat", [(a.seconds, b.seconds) for a, b in pairs], 0.37)
        written = statistics.median(ours.megabytes_written for ours, _ in pairs)
        for work, megabytes, must in (("their file", self.database.stat().st_size / 1e6, 2.9), ("bytes written", written, 6.5)):
            self.report(f"The same, {work} / the feeds' size", f"{megabytes:.0f} against {self.feed_megabytes:.0f} MB",
                        megabytes / self.feed_megabytes, must, "x")

        curl = ["curl", "-fs", "--no-progress-meter", "--parallel", "--parallel-immediate", "--parallel-max", "32",
                "-H", f"If-Modified-Since: {self.blogs.last_modified}", *self.blogs.urls]
        pairs = [(self.run(ONCE), self.run(curl)) for _ in range(15)]
        self.compare("The same, unchanged / curl", [(a.seconds, b.seconds) for a, b in pairs], 2.5)
        self.report("The same, bytes written", "the mean of 16 runs", self.megabytes_written_when_unchanged(), 0.5, " MB")

        pairs = []
        for _ in range(3):
            self.blogs.add_post_to_each(size=4000)
            pairs.append((self.run(ONCE), self.run(NEWSBOAT)))
        self.compare("The same, a new post in each / newsboat", [(a.seconds, b.seconds) for a, b in pairs], 0.07)
        counts = [self.count("entries"), self.count("rss_item", self.home / "newsboat/cache.db")]
        assert counts == [9900, 9900], f"work was skipped: {counts}"

    def ten_times_as_many(self) -> None:
        def cpu_per_feed(count: int) -> list[float]:
            self.blogs.start(blogs=count, posts=3, size=500)
            self.blogs.subscribe({"max_size": "1GB"})
            costs = [self.cold(ONCE).cpu_seconds, self.run(ONCE).cpu_seconds]
            self.blogs.add_post_to_each(size=500)
            costs += [self.run(ONCE).cpu_seconds, self.first_load_by_daemon(lists=count + 1)]
            return [cost / count for cost in costs]

        runs = [(cpu_per_feed(10_000), cpu_per_feed(1000)) for _ in range(3)]
        for index, work in enumerate(("first load", "unchanged", "a new post", "by the daemon")):
            self.compare(f"A feed among 10,000 / 1,000, CPU: {work}", [(many[index], few[index]) for many, few in runs], 1.5)

    def over_max_size(self) -> None:
        def first_load(max_size: str, code: int) -> float:
            self.blogs.subscribe({"max_size": max_size})
            return self.cold(ONCE, code).cpu_seconds

        self.blogs.start(blogs=60, posts=60, size=10_000)
        self.compare("A first load over max_size / within, CPU", [(first_load("50MB", 1), first_load("1GB", 0)) for _ in range(3)], 1.5)

    def unchanged_news(self, news: str) -> None:
        source = {"type": "hackernews", "base_url": f"{news}/v0"}
        (self.home / "config.json").write_text(json.dumps({"sources": {"hn": source}}))
        self.cold(ONCE)
        # This moves what the first load has left in the log.
        self.run(["syncworker", "prune"])
        self.report("HN unchanged, bytes written", "the mean of 16 runs", self.megabytes_written_when_unchanged() * 1000, 90, " KB")

    def megabytes_written_when_unchanged(self) -> float:
        costs = []
        for _ in range(16):
            # Within the same second, the times would not change either.
            time.sleep(1)
            costs.append(self.run(ONCE))
        return statistics.mean(cost.megabytes_written for cost in costs)

    @property
    def feed_megabytes(self) -> float:
        return sum(len(post) for posts in self.blogs.posts for post in posts) / 1e6

    def folder_filled_by(self, command: Sequence[str]) -> Path:
        return self.home / "newsboat" if command == NEWSBOAT else self.database.parent

    def first_load_by_daemon(self, lists: int) -> float:
        """The CPU time until it has logged the end of its first cycle."""
        shutil.rmtree(self.database.parent)
        daemon = subprocess.Popen(["syncworker", "run"], env=self.environment, cwd=self.home, stderr=subprocess.PIPE, text=True)
        assert daemon.stderr and any("downloaded" in line for line in daemon.stderr)
        daemon.terminate()
        _, _, usage = os.wait4(daemon.pid, 0)
        assert self.count("lists WHERE entry_count > 0") == lists, "work was skipped"
        return float(usage.ru_utime + usage.ru_stime)
