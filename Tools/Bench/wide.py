"""What each answer costs in a cache of 100,000 entries and in one of 2,000, through each interface."""

import json
import os
import re
import shutil
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from blogs import Blogs
from runs import Report

DAY = 86_400
POSTS_EVER, POSTS_OFFERED = 200, 30
FILTERS: dict[str, dict[str, object]] = {
    "everything": {},
    "newest": {"limit": 200},
    "today": {"where": "age < '1d'"},
    "month": {"where": "age BETWEEN '1d' AND '30d'", "order_by": "title"},
    "best": {"order_by": "score DESC", "limit": 50},
    "hot": {"where": "score > 90 OR mentions('nowhere')"},
    "titles": {"where": "title LIKE '%ab%'"},
    "blog": {"where": "json_extract(details, '$.feed_title') = 'Blog 3'"},
    "long": {"where": "length(text) > 400", "limit": 100, "unique": False},
    "nested": {"from": ["today", "hot"]},
}
COMMANDS = ["status", "metrics", "health", "lists", "list everything --page 60", "show ranking 7", "search ranked",
            "new everything --cursor cursor"]
QUERIES = {
    "an entry by its id": "SELECT * FROM entries WHERE id = '7'",
    "a source's newest 30": "SELECT * FROM entries WHERE source = 'blogs' ORDER BY published_at DESC LIMIT 30",
    "the newest 30 of all": "SELECT * FROM entries ORDER BY published_at DESC LIMIT 30",
    "the last 30 arrivals": "SELECT * FROM arrivals ORDER BY seq DESC LIMIT 30",
    "a list's first 30": "SELECT * FROM list_entries WHERE list = 'everything' ORDER BY position LIMIT 30",
    "a deep page": "SELECT * FROM list_entries WHERE list = 'everything' AND position BETWEEN 1901 AND 1930",
    "an entry's positions": "SELECT list, position FROM list_entries WHERE source = 'ranking' AND id = '7'",
    "a filter's length": "SELECT entry_count FROM lists WHERE name = 'everything'",
}
ROUTES = ["api/lists/everything?page=60", "list?name=everything", "entry?source=ranking&id=7", "api/search?q=ranked"]


class Cache:
    """Blogs whose older posts are kept, two short JSON lists, and ten filters over them all."""

    def __init__(self, home: Path, environment: dict[str, str], files: str, urls: list[str]) -> None:
        self.home = home / f"wide-{len(urls)}"
        shutil.rmtree(self.home, ignore_errors=True)
        self.home.mkdir()
        self.database = self.home / "cache.db"
        self.environment = environment | {"SYNCWORKER_DATABASE": str(self.database), "SYNCWORKER_CONFIG": str(self.home / "config.json")}
        outlines = "".join(f'<outline text="blog {number}" xmlUrl="{url}"/>' for number, url in enumerate(urls))
        (self.home / "blogs.opml").write_text(f"<opml><body>{outlines}</body></opml>")
        self.sources: dict[str, object] = {
            "blogs": {"type": "feed", "opml": "blogs.opml", "keep": "90d"},
            "ranking": {"type": "json", "url": f"{files}/ranking.json"},
            "brief": {"type": "json", "url": f"{files}/brief.json", "keep": "1s"}}
        self.address = ""
        self.configure({})

    def configure(self, filters: dict[str, dict[str, object]]) -> None:
        defaults: dict[str, object] = {"type": "filter", "from": list(self.sources)}
        sources = self.sources | {name: defaults | keys for name, keys in filters.items()}
        (self.home / "config.json").write_text(json.dumps({"limits": {"max_size": "4GB"}, "sources": sources}))

    def cpu_time(self, *command: str) -> float:
        process = subprocess.Popen(command, env=self.environment, cwd=self.home, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert os.waitstatus_to_exitcode(status) == 0, command
        return float(usage.ru_utime + usage.ru_stime)

    def once(self, *names: str) -> float:
        return self.cpu_time("syncworker", "once", "-q", *names)

    def sql(self, query: str) -> str:
        return subprocess.run(["sqlite3", "-readonly", self.database, query], check=True, capture_output=True, text=True).stdout.strip()

    @contextmanager
    def served(self) -> Iterator[int]:
        """Gives the server's process id."""
        command = ["syncquery", "serve", "--listen", "127.0.0.1:0", "--no-token"]
        with subprocess.Popen(command, env=self.environment, cwd=self.home, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                self.address = server.stdout.readline().strip()
                self.get("api/lists")
                yield server.pid
            finally:
                server.terminate()

    def get(self, path: str) -> tuple[float, int]:
        """The time until the whole reply has come, or a stream's first line, and its bytes."""
        started = time.perf_counter()
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(self.address + path) as response:
            size = len(response.readline() if path == "events" else response.read())
        return time.perf_counter() - started, size


class Wide:
    """`files` is the address at which nginx serves the folder www."""

    def __init__(self, home: Path, environment: dict[str, str], files: str, report: Report) -> None:
        self.home = home
        self.report = report
        self.blogs = Blogs(home, spread=120 * DAY)
        self.blogs.start(blogs=500, posts=POSTS_EVER - POSTS_OFFERED, size=500)
        self.large, self.small = (Cache(home, environment, files, self.blogs.urls[:count]) for count in (500, 10))
        self.scores = list(range(100))
        self.edition = 0

    def measure(self) -> None:
        with self.blogs.served():
            self.fill()
            self.worker()
            self.readers()
            self.server()
            self.clearing()

    def fill(self) -> None:
        self.publish_lists()
        for cache in self.large, self.small:
            cache.once()
        self.blogs.start(blogs=500, posts=POSTS_OFFERED, size=500)
        for cache in self.large, self.small:
            cache.once()
            cache.configure(FILTERS)
        print(f"  The first evaluation of ten filters over 100,000 entries: {self.large.once('--due'):.1f} s", flush=True)
        self.small.once("--due")
        count = int(self.large.sql("SELECT count(*) FROM list_entries WHERE list = 'everything' AND source = 'blogs'"))
        assert count == 500 * POSTS_EVER, f"work was skipped: {count} entries"

    def worker(self) -> None:
        def raise_score() -> None:
            self.scores[self.edition % 50] += 1000 * self.edition
            self.publish_lists()

        self.compare("A new post", lambda cache: cache.once("blogs/blog-1"), 2.5, lambda: self.blogs.add_post(1, size=500))
        self.compare("A new score", lambda cache: cache.once("ranking"), 2.5, raise_score)
        assert self.large.sql("SELECT score FROM list_entries WHERE list = 'best' AND position = 1") == str(max(self.scores))
        self.compare("An unchanged feed", lambda cache: cache.once("blogs/blog-2"), 2.5, lambda: time.sleep(1))
        self.compare("The end of a keep", lambda cache: cache.once("brief"), 2.5, self.end_a_keep)
        self.compare("once --due with nothing due", lambda cache: cache.once("--due"), 2.5)

    def readers(self) -> None:
        # From now on, each filter has an entry whose keep has ended.
        self.publish_lists()
        for cache in self.large, self.small:
            cache.once("brief")
            cache.cpu_time("syncquery", "new", "everything", "--cursor", "cursor")
        time.sleep(2)
        for command in COMMANDS:
            self.compare(f"syncquery {command[:20]}", lambda cache: cache.cpu_time("syncquery", *command.split()), 2)
        for work, query in QUERIES.items():
            assert self.small.sql(query), query
            self.compare(f"SQL: {work}", lambda cache: cache.cpu_time("sqlite3", "-readonly", str(cache.database), query), 2)

    def server(self) -> None:
        with ExitStack() as stack:
            server = stack.enter_context(self.large.served())
            stack.enter_context(self.small.served())
            for path in ROUTES:
                self.compare(f"/{path[:30]}", lambda cache: cache.get(path)[0], 2.5)
            first_event, lists = self.large.get("events")[0], statistics.median(self.large.get("api/lists")[0] for _ in range(9))
            self.report("The first /events, against /api/lists", f"{first_event * 1000:.1f} against {lists * 1000:.1f} ms", first_event / lists, 1.5, "x")
            seconds, size = self.large.get("api/new/everything")
            peak = int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{server}/status").read_text())[0]) * 1024
            self.report("/api/new with all, peak memory / its reply", f"{peak / 1e6:.0f} against {size / 1e6:.0f} MB, {seconds:.1f} s", peak / size, 5, "x")

    def clearing(self) -> None:
        size = self.large.database.stat().st_size
        started = time.perf_counter()
        self.large.cpu_time("syncworker", "clear")
        self.report(f"clear of {size / 1e6:.0f} MB", "", time.perf_counter() - started, 1, " s")
        assert self.large.sql("SELECT count(*) FROM entries") == "0", "work was skipped"

    def end_a_keep(self) -> None:
        self.publish_lists()
        time.sleep(2)

    def publish_lists(self) -> None:
        """Each edition of `brief` replaces its only item."""
        self.edition += 1
        lists = {"ranking": [{"id": number, "title": f"Ranked {number}", "score": score} for number, score in enumerate(self.scores)],
                 "brief": [{"id": f"b{self.edition}", "title": "Brief"}]}
        for name, items in lists.items():
            path = self.home / f"www/{name}.json"
            path.write_text(json.dumps(items))
            os.utime(path, (1_700_000_000 + self.edition,) * 2)

    def compare(self, work: str, cost: Callable[[Cache], float], must: float, before: Callable[[], None] = lambda: None) -> None:
        pairs = []
        for _ in range(7):
            before()
            pairs.append((cost(self.large), cost(self.small)))
        large, small = (statistics.median(side) * 1000 for side in zip(*pairs))
        self.report(work, f"{large:.1f} against {small:.1f} ms", statistics.median(a / b for a, b in pairs), must, "x")
