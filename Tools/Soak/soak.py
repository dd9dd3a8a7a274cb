"""soak.py BIN [kills=N] [litestream=SECONDS] [daemon=SECONDS] [crowded=ROUNDS]: long runs against loopback origins.

Without arguments: 10,000 kills, a minute under Litestream, ten minutes of the daemon, and five rounds of more feeds than
fit. As root, half of the readers run as another user.
"""

import json
import os
import random
import re
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

from crowded import Crowded

HOME = Path(tempfile.mkdtemp(prefix="syncworker-soak-"))
DATABASE = HOME / "cache/cache.db"
ENV = {"PATH": f"{HOME}:{os.environ['PATH']}", "HOME": str(HOME), "SYNCWORKER_DATABASE": str(DATABASE),
       "SYNCWORKER_CONFIG": str(HOME / "config.json")}
# The worker must log it when one of the origin's deliberate faults hits a live update. No other warning is in order.
ORIGIN_FAULT = re.compile(r" warning: live updates of hn.*: (connection failed|HTTP 500|invalid data)")


def start(*command, **options):
    return subprocess.Popen(list(map(str, command)), env=ENV, cwd=HOME, text=True,
                            **{"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options})


@contextmanager
def running(*command, **options):
    process = start(*command, **options)
    try:
        yield process
        assert process.poll() is None, f"{command} ended by itself"
    finally:
        process.terminate()
        process.wait()


@contextmanager
def fresh_cache():
    """A new origin, and a cache that has every type of source at one-second intervals."""
    with running("SyncDemoOrigin", "--restless", stdout=subprocess.PIPE) as process:
        origin, common = process.stdout.readline().strip(), {"every": "1s", "timeout": "2s"}
        (HOME / "config.json").write_text(json.dumps({"limits": {"max_entries": 100, "max_responses": 100}, "sources": {
            "hn": {"type": "hackernews", "base_url": f"{origin}/v0", "lists": ["top"], "threads": 2, "live": True, **common},
            "yt": {"type": "youtube", "base_url": f"{origin}/youtube/v3", "channels": ["@workshop"], "page_size": 10,
                   "api_key": "made-up-key-2718", "daily_quota": 10_000_000, **common},
            "blog": {"type": "feed", "url": f"{origin}/feed.xml", "articles": 5, "images": True, **common},
            "photos": {"type": "json", "url": f"{origin}/photos.json", "images": True, **common},
            "api": {"type": "urls", "urls": [f"{origin}/status.json"], **common}}}))
        shutil.rmtree(DATABASE.parent, ignore_errors=True)
        time.sleep(0.3)
        while start("syncworker", "once").wait():
            pass
        yield


def read_page(database=DATABASE, **user):
    """The origin's ranking is always a run of falling ids, and only an item that has failed may be missing from it."""
    reader = start("syncquery", "list", "hn/top", "--json", "--database", database, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **user)
    text, errors = reader.communicate()
    assert reader.returncode == 0, errors
    page = json.loads(text)
    ids = [int(entry["id"]) for entry in page["entries"]]
    assert len(ids) == page["entry_count"] >= 25 and ids == sorted(set(ids), reverse=True) and ids[0] - ids[-1] < 30, ids
    return ids


@contextmanager
def readers():
    counts, stop = Counter(), threading.Event()

    def read(name, user):
        while not stop.wait(0.05):
            try:
                read_page(**user)
                counts[name] += 1
            except AssertionError as error:
                counts[f"FAILED: {error}"] += 1

    users = {"own user": {}} | ({"other user": {"user": 65534, "group": 65534, "extra_groups": []}} if os.getuid() == 0 else {})
    threads = [threading.Thread(target=read, args=item) for item in users.items()]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()
    print(f"  whole pages read: {dict(counts)}")
    assert set(counts) == set(users)


def check_integrity(database=DATABASE):
    with closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert not list(DATABASE.parent.glob("*.corrupt*")), "the worker found its cache damaged"


def kills(count):
    with fresh_cache(), readers():
        killed, window = 0, 0.05
        while killed < count:
            worker = start("syncworker", "once")
            time.sleep(random.uniform(0, window))
            worker.kill()
            was_killed = worker.wait() == -9
            killed += was_killed
            # The window follows the length of a run, so that one in ten ends by itself and every moment is hit.
            window *= 1.005 if was_killed else 0.955
        check_integrity()
        print(f"  {killed} workers killed, at last within {window * 1000:.0f} ms of their start")


def litestream(seconds):
    """The recipe of docs/running.md."""
    if not shutil.which("litestream"):
        sys.exit("litestream is not on the PATH; conda-forge has it")
    restore = f"""rm -f next.db && litestream restore -o next.db file://{HOME}/replica &&
                  sqlite3 next.db 'PRAGMA journal_mode = DELETE' && mv next.db copy.db"""
    with fresh_cache(), readers(), open(HOME / "log", "w") as log:
        with running("litestream", "replicate", DATABASE, f"file://{HOME}/replica"), running("syncworker", "run", stderr=log):
            tops, largest = [], 0
            for _ in range(seconds // 5):
                time.sleep(5)
                assert start("sh", "-c", restore, stderr=None).wait() == 0
                check_integrity(HOME / "copy.db")
                tops.append(read_page(HOME / "copy.db")[0])
                largest = max(largest, Path(f"{DATABASE}-wal").stat().st_size)
    assert tops == sorted(tops) and tops[0] < tops[-1], tops
    warnings = [line for line in (HOME / "log").read_text().splitlines() if " warning: " in line]
    assert all(ORIGIN_FAULT.search(line) for line in warnings), warnings
    print(f"  {len(tops)} restored copies were whole and kept up; the WAL peaked at {largest / 1e6:.1f} MB")


def daemon(seconds):
    with fresh_cache(), readers(), running("syncworker", "run") as worker:
        samples = []
        for _ in range(seconds):
            time.sleep(1)
            resident = int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{worker.pid}/status").read_text())[1])
            size = sum(Path(f"{DATABASE}{suffix}").stat().st_size for suffix in ("", "-wal")) // 1024
            samples.append((resident, len(os.listdir(f"/proc/{worker.pid}/fd")), size))
        check_integrity()
    quarter = len(samples) // 4
    for name, values in zip(("resident KiB", "descriptors", "file KiB"), zip(*samples)):
        early, late = statistics.median(values[quarter:2 * quarter]), statistics.median(values[-quarter:])
        print(f"  {name}: {early:.0f} in the second quarter, {late:.0f} in the last")
        assert late <= early * 1.15 + 4, f"{name} grows"


def crowded(rounds):
    Crowded(HOME, ENV).soak(rounds)


try:
    HOME.chmod(0o755)
    for program in ("syncworker", "syncquery", "SyncDemoOrigin"):
        shutil.copy(Path(sys.argv[1]) / program, HOME)
    for part in sys.argv[2:] or ["kills=10000", "litestream=60", "daemon=600", "crowded=5"]:
        print(part, flush=True)
        name, amount = part.split("=")
        globals()[name](int(amount))
finally:
    shutil.rmtree(HOME)
