"""JSON APIs: a list with details beside curl, and a paged one beside dlt."""

import json
import resource
import shutil
import sqlite3
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from load import Report
from podcast import Writer

ONCE = ["syncworker", "once", "-q"]
CURL = ["curl", "-fs", "--no-progress-meter", "--parallel", "--parallel-immediate", "--parallel-max", "6"]
DETAILS = 1000
PAGES, PAGE_SIZE = 200, 500
# It merges by id into SQLite, which takes it less than half as long as DuckDB, its default.
DLT = """
import sys, dlt
from dlt.sources.rest_api import rest_api_source
client = {"base_url": sys.argv[1], "paginator": {"type": "json_link", "next_url_path": "next"}}
items = {"name": "items", "primary_key": "id", "write_disposition": "merge", "endpoint": {"path": "0.json", "data_selector": "data"}}
pipeline = dlt.pipeline("bench", destination=dlt.destinations.sqlalchemy("sqlite:///dlt/items.db"), pipelines_dir="dlt")
pipeline.run(rest_api_source({"client": client, "resources": [items]}))
print(pipeline.last_trace.last_normalize_info.row_counts["items"])
"""


def cpu_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class SlowFiles(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        time.sleep(0.01)
        super().do_GET()

    def log_message(self, format: str, *args: object) -> None:
        pass


class APIs:
    """`files` is where nginx serves the folder www in `home`."""

    def __init__(self, home: Path, environment: dict[str, str], files: str, report: Report) -> None:
        self.home = home
        self.environment = environment
        self.files = files
        self.report = report
        self.database = Path(environment["SYNCWORKER_DATABASE"])
        self.writer = Writer()

    def measure(self) -> None:
        self.details()
        self.pages()

    def details(self) -> None:
        for number in range(1, DETAILS + 1):
            self.publish(f"details/{number}.json", self.item(number))
        self.publish("list.json", [{"id": number, "version": 1} for number in range(1, DETAILS + 1)])
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(SlowFiles, directory=str(self.home / "www"))) as slow:
            Thread(target=slow.serve_forever, daemon=True).start()
            for latency, origin, runs in (("10 ms", f"http://127.0.0.1:{slow.server_port}", 5), ("no latency", self.files, 15)):
                self.configure(url=f"{origin}/list.json", each="/details/{/id}.json")
                curl = [*CURL, f"{origin}/list.json", f"{origin}/details/[1-{DETAILS}].json"]
                pairs = [(self.cold(time.perf_counter), self.timed(curl, time.perf_counter)) for _ in range(runs)]
                self.compare(f"1,000 items' details, {latency} / curl", pairs, 1.3)
                assert self.count() == DETAILS, "work was skipped"
            slow.shutdown()

    def pages(self) -> None:
        for page in range(PAGES):
            items = [self.item(page * PAGE_SIZE + number) for number in range(PAGE_SIZE)]
            link = f"{self.files}/pages/{page + 1}.json" if page + 1 < PAGES else None
            self.publish(f"pages/{page}.json", {"data": items, "next": link})
        self.configure(url=f"{self.files}/pages/0.json", items="/data", next="/next", pages=PAGES,
                       fields={"author": "/user/login", "published_at": "/created_at"})
        self.run([sys.executable, "-m", "venv", "venv"])
        self.run([str(self.home / "venv/bin/pip"), "install", "-q", "--disable-pip-version-check", "dlt[sqlalchemy]"])
        self.compare("100,000 paged items, CPU time / dlt", [(self.cold(cpu_time), self.dlt()) for _ in range(3)], 0.25)
        assert self.count() == PAGES * PAGE_SIZE, "work was skipped"

    def dlt(self) -> float:
        shutil.rmtree(self.home / "dlt", ignore_errors=True)
        (self.home / "dlt").mkdir()
        started = cpu_time()
        rows = self.run([str(self.home / "venv/bin/python"), "-W", "ignore", "-c", DLT, f"{self.files}/pages/"])
        assert int(rows) == PAGES * PAGE_SIZE, f"dlt has {rows} rows"
        return cpu_time() - started

    def item(self, number: int) -> dict[str, object]:
        words = self.writer.words
        return {
            "id": number, "title": words(6), "url": f"https://example.com/issues/{number}", "text": words(30),
            "created_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(1_700_000_000 + 60 * number)),
            "score": number % 500, "state": "open", "user": {"id": number % 1000, "login": words(1)},
        }

    def publish(self, name: str, document: object) -> None:
        path = self.home / "www" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(document))

    def configure(self, **keys: object) -> None:
        config = {"limits": {"max_size": "1GB"}, "sources": {"api": keys | {"type": "json"}}}
        (self.home / "config.json").write_text(json.dumps(config))

    def cold(self, clock: Callable[[], float]) -> float:
        shutil.rmtree(self.database.parent, ignore_errors=True)
        return self.timed(ONCE, clock)

    def timed(self, command: Sequence[str], clock: Callable[[], float]) -> float:
        started = clock()
        subprocess.run(command, env=self.environment, cwd=self.home, check=True, stdout=subprocess.DEVNULL)
        return clock() - started

    def run(self, command: Sequence[str]) -> str:
        # With this user's variables, which say where pip is to look.
        return subprocess.run(["env", "RUNTIME__DLTHUB_TELEMETRY=false", *command], cwd=self.home, check=True,
                              stdout=subprocess.PIPE, text=True).stdout

    def count(self) -> int:
        with closing(sqlite3.connect(f"file:{self.database}?mode=ro", uri=True)) as connection:
            return int(connection.execute("SELECT count(title) FROM entries").fetchone()[0])

    def compare(self, work: str, pairs: list[tuple[float, float]], must: float) -> None:
        ours, theirs = (statistics.median(side) for side in zip(*pairs))
        self.report(work, f"{ours:.3f} against {theirs:.3f} s", statistics.median(a / b for a, b in pairs), must, "x")
