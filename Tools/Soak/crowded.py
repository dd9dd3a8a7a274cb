"""The daemon with 300 full-text feeds that do not fit within max_size, and with kills while it prunes."""

import os
import random
import shutil
import socket
import sqlite3
import subprocess
import threading
import time
from contextlib import closing
from pathlib import Path

from blogs import Blogs

POSTS, POST_SIZE = 30, 8000
# The feeds would take about 190 MB.
ROOMY, TIGHT = 120_000_000, 40_000_000
# Far less than the service's three minutes.
WATCHDOG_SECONDS = 4
# A list is whole or empty, and is so for a reader at any moment.
BROKEN_LISTS = f"""
    SELECT name FROM lists WHERE name != 'blogs/latest' AND entry_count NOT IN (0, {POSTS})
      OR entry_count != (SELECT count(*) FROM list_entries WHERE list = name)"""


class Crowded:
    def __init__(self, home: Path, environment: dict[str, str]) -> None:
        self.home = home
        self.database = Path(environment["SYNCWORKER_DATABASE"])
        self.environment = environment | {"NOTIFY_SOCKET": str(home / "notify"), "WATCHDOG_USEC": f"{WATCHDOG_SECONDS}000000"}
        self.blogs = Blogs(home)
        self.manager = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.manager.bind(str(home / "notify"))
        self.manager.settimeout(0.02)
        self.last_sign_of_life = time.monotonic()
        self.longest_silence = 0.0
        self.largest_size = 0
        self.kills_while_pruning = 0
        self.is_over = threading.Event()

    def soak(self, rounds: int) -> None:
        """In each round the cache fills, its feeds change, and it is cut to a third."""
        shutil.rmtree(self.database.parent, ignore_errors=True)
        self.blogs.start(blogs=300, posts=POSTS, size=POST_SIZE)
        listener = threading.Thread(target=self.listen)
        listener.start()
        try:
            with self.blogs.served():
                for _ in range(rounds):
                    self.fill()
                    self.cut_down()
        finally:
            self.is_over.set()
            listener.join()
        assert self.query("PRAGMA integrity_check") == ["ok"] and not list(self.database.parent.glob("*.corrupt*"))
        print(f"  {self.kills_while_pruning} kills while pruning; at most {self.longest_silence:.1f} s between two signs of life")
        print(f"  the files peaked at {self.largest_size / ROOMY:.2f} times max_size")
        assert self.kills_while_pruning >= rounds and self.longest_silence < WATCHDOG_SECONDS
        assert self.largest_size < ROOMY * 1.25

    def fill(self) -> None:
        daemon = self.start_daemon(ROOMY)
        for _ in range(4):
            self.blogs.add_post_to_each(POST_SIZE, keeping=POSTS)
            assert self.ask_daemon_to_refresh() == 1
            assert not self.query(BROKEN_LISTS)
        loaded = self.query("SELECT name FROM lists WHERE entry_count > 0")
        assert 150 < len(loaded) < 300 and "blogs/latest" in loaded, len(loaded)
        self.kill(daemon)

    def cut_down(self) -> None:
        """No daemon lives long enough to do it all, so this ends only if each keeps its progress."""
        for _ in range(200):
            entries_before = self.query("SELECT count(*) FROM entry_content")
            daemon = self.start_daemon(TIGHT)
            time.sleep(random.uniform(0.2, 1.5))
            self.kill(daemon)
            assert not self.query(BROKEN_LISTS)
            if self.size() <= TIGHT:
                return
            self.kills_while_pruning += self.query("SELECT count(*) FROM entry_content") != entries_before
        raise AssertionError("pruning gets no further")

    def start_daemon(self, max_size: int) -> "subprocess.Popen[bytes]":
        self.blogs.subscribe({"max_size": f"{max_size}B"})
        self.last_sign_of_life = time.monotonic()
        daemon = subprocess.Popen(["syncworker", "run"], env=self.environment, cwd=self.home, stderr=subprocess.DEVNULL)
        time.sleep(0.1)
        return daemon

    def kill(self, daemon: "subprocess.Popen[bytes]") -> None:
        assert daemon.poll() is None, "the daemon ended by itself"
        daemon.kill()
        daemon.wait()

    def ask_daemon_to_refresh(self) -> int:
        return subprocess.run(["syncworker", "once", "-q"], env=self.environment, cwd=self.home, stderr=subprocess.DEVNULL).returncode

    def listen(self) -> None:
        while not self.is_over.is_set():
            try:
                if self.manager.recv(4096) == b"WATCHDOG=1":
                    self.last_sign_of_life = time.monotonic()
            except TimeoutError:
                pass
            self.longest_silence = max(self.longest_silence, time.monotonic() - self.last_sign_of_life)
            self.largest_size = max(self.largest_size, self.size())

    def size(self) -> int:
        paths = (f"{self.database}{suffix}" for suffix in ("", "-wal"))
        return sum(os.path.getsize(path) for path in paths if os.path.exists(path))

    def query(self, statement: str) -> list[object]:
        with closing(sqlite3.connect(f"file:{self.database}?mode=ro", uri=True)) as connection:
            return [row[0] for row in connection.execute(statement)]
