"""The extractor's score, and its CPU time beside trafilatura's: articles.py BIN PAGES

PAGES is a checkout of scrapinghub/article-extraction-benchmark, with `html/ID.html.gz` and `ground-truth.json`.
"""

import gzip
import importlib
import json
import os
import re
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

ROUNDS = 7
LEAST_F1 = 0.96
MOST_TIME = 0.5


class Run(NamedTuple):
    texts: dict[str, str]
    cpu_seconds: float


def serve(pages: dict[str, bytes]) -> str:
    """Serves each page at /ID, and a JSON list of them all at /. Returns the URL."""
    bodies = {**pages, "": json.dumps([{"id": name, "url": name} for name in pages]).encode()}

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self) -> None:
            body = bodies.get(self.path[1:], b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"


def run_worker(binary: Path, url: str, count: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        config, database = Path(folder, "config.json"), Path(folder, "cache.db")
        config.write_text(json.dumps({"sources": {"pages": {"type": "json", "url": url, "articles": count}}}))
        worker = subprocess.Popen([binary, "once", "--quiet", "--config", config, "--database", database],
                                  env={**os.environ, "no_proxy": "127.0.0.1"})
        _, status, usage = os.wait4(worker.pid, 0)
        if status != 0:
            sys.exit("the worker has failed")
        with closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as cache:
            texts = dict(cache.execute("SELECT id, articles.text FROM entries JOIN articles USING (url)"))
    return Run(texts, usage.ru_utime + usage.ru_stime)


def run_trafilatura(pages: dict[str, bytes]) -> Run:
    extract = importlib.import_module("trafilatura").extract
    start = time.process_time()
    texts = {name: extract(page.decode(errors="replace"), include_comments=False) or "" for name, page in pages.items()}
    return Run(texts, time.process_time() - start)


def phrases(text: str) -> Counter[str]:
    """Each run of four words."""
    words = re.findall(r"\w+", text)
    return Counter(" ".join(words[start:start + 4]) for start in range(max(len(words) - 3, min(len(words), 1))))


def report(name: str, runs: list[Run], truth: dict[str, str]) -> float:
    """Prints the mean precision and recall of the pages, and returns their F1."""
    pairs = [(phrases(runs[0].texts.get(page, "")), phrases(text)) for page, text in truth.items()]
    precision = statistics.fmean((found & marked).total() / found.total() for found, marked in pairs if found)
    recall = statistics.fmean((found & marked).total() / marked.total() for found, marked in pairs if marked)
    f1 = statistics.harmonic_mean([precision, recall])
    milliseconds = 1000 * statistics.median(run.cpu_seconds for run in runs) / len(truth)
    print(f"{name}: F1 {f1:.3f}, precision {precision:.3f}, recall {recall:.3f}; {milliseconds:.1f} ms of CPU a page")
    return f1


def main(binaries: Path, benchmark: Path) -> bool:
    marked = json.loads((benchmark / "ground-truth.json").read_text())
    truth = {name: fields["articleBody"] for name, fields in marked.items()}
    pages = {name: gzip.decompress((benchmark / "html" / f"{name}.html.gz").read_bytes()) for name in truth}
    url = serve(pages)
    rounds = [(run_worker(binaries / "syncworker", url, len(pages)), run_trafilatura(pages)) for _ in range(ROUNDS)]
    f1 = report("syncworker", [ours for ours, _ in rounds], truth)
    report("trafilatura", [theirs for _, theirs in rounds], truth)
    ratio = statistics.median(ours.cpu_seconds / theirs.cpu_seconds for ours, theirs in rounds)
    print(f"{len(pages)} pages; {ratio:.2f} of trafilatura's time (limit {MOST_TIME})")
    return f1 >= LEAST_F1 and ratio <= MOST_TIME


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(0 if main(Path(sys.argv[1]), Path(sys.argv[2])) else 1)
