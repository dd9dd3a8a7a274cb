"""JSON APIs: a list with details beside curl, and a paged one beside dlt."""

import json
import shutil
import subprocess
import sys
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from podcast import Writer
from runs import ONCE, Report, Runs

CURL = ["curl", "-fs", "--no-progress-meter", "--parallel", "--parallel-immediate", "--parallel-max", "6"]
TITLED = "entries WHERE title NOTNULL"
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
assert pipeline.last_trace.last_normalize_info.row_counts["items"] == int(sys.argv[2])
"""


class SlowFiles(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        time.sleep(0.01)
        super().do_GET()

    def log_message(self, format: str, *args: object) -> None:
        pass


class APIs(Runs):
    """`files` is where nginx serves the folder www in `home`."""

    def __init__(self, home: Path, environment: dict[str, str], files: str, report: Report) -> None:
        super().__init__(home, environment | {"RUNTIME__DLTHUB_TELEMETRY": "false"}, report)
        self.files = files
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
                pairs = [(self.cold(ONCE).seconds, self.run(curl).seconds) for _ in range(runs)]
                self.compare(f"1,000 items' details, {latency} / curl", pairs, 1.3)
                assert self.count(TITLED) == DETAILS, "work was skipped"
            slow.shutdown()

    def pages(self) -> None:
        for page in range(PAGES):
            items = [self.item(page * PAGE_SIZE + number) for number in range(PAGE_SIZE)]
            link = f"{self.files}/pages/{page + 1}.json" if page + 1 < PAGES else None
            self.publish(f"pages/{page}.json", {"data": items, "next": link})
        self.configure(url=f"{self.files}/pages/0.json", items="/data", next="/next", pages=PAGES,
                       fields={"author": "/user/login", "published_at": "/created_at"})
        subprocess.run([sys.executable, "-m", "venv", self.home / "venv"], check=True)
        subprocess.run([self.home / "venv/bin/pip", "install", "-q", "--disable-pip-version-check", "dlt[sqlalchemy]"], check=True)
        self.compare("100,000 paged items, CPU time / dlt", [(self.cold(ONCE).cpu_seconds, self.dlt()) for _ in range(3)], 0.25)
        assert self.count(TITLED) == PAGES * PAGE_SIZE, "work was skipped"

    def dlt(self) -> float:
        shutil.rmtree(self.home / "dlt", ignore_errors=True)
        (self.home / "dlt").mkdir()
        return self.run(["venv/bin/python", "-c", DLT, f"{self.files}/pages/", str(PAGES * PAGE_SIZE)]).cpu_seconds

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
