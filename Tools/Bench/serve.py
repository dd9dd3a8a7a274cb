"""`syncquery serve`: its rate beside nginx, how soon a commit reaches its streams, and its memory."""

import json
import os
import re
import selectors
import socket
import statistics
import subprocess
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

from runs import Report

STREAMS = 200
LONG_LIST = 100_000
TOKEN = "the-token-of-the-benchmark"
AUTHORIZATION = f"Bearer {TOKEN}"


class Serve:
    """Needs a cache that has hn/top. `files` is the address at which nginx serves the folder www."""

    def __init__(self, home: Path, environment: dict[str, str], files: str, report: Report) -> None:
        self.home = home
        self.environment = environment
        self.files = files
        self.report = report
        self.address = ""

    def measure(self) -> None:
        (self.home / "token").write_text(TOKEN)
        command = ["syncquery", "serve", "--listen", "127.0.0.1:0", "--token-file", "token"]
        with subprocess.Popen(command, env=self.environment, cwd=self.home, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                self.address = server.stdout.readline().strip()
                self.compare_rates()
                self.time_commits()
                self.time_long_list()
                time.sleep(12)
                resident = re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]
                self.report("The idle server after all that, resident", "", int(resident) / 1024, 30, " MiB")
            finally:
                server.terminate()

    def rate(self, url: str) -> float:
        command = ["wrk", "--threads", "1", "--connections", "32", "--duration", "3s",
                   "--header", f"Authorization: {AUTHORIZATION}", url]
        printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        assert "Non-2xx" not in printed and "Socket errors" not in printed, printed
        return float(re.findall(r"Requests/sec:\s+(\S+)", printed)[0])

    @staticmethod
    def get(url: str) -> bytes:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(urllib.request.Request(url, headers={"Authorization": AUTHORIZATION})) as response:
            return bytes(response.read())

    def compare_rates(self) -> None:
        url = self.address + "api/lists/hn/top"
        body = self.get(url)
        assert len(json.loads(body)["entries"]) == 30
        (self.home / "www/page.json").write_bytes(body)
        pairs = [(self.rate(url), self.rate(f"{self.files}/page.json")) for _ in range(5)]
        ours, theirs = (statistics.median(side) for side in zip(*pairs))
        self.report(f"{len(body) / 1000:.0f} KB of JSON, nginx's rate / the server's", f"{theirs:.0f} against {ours:.0f} a second",
                    statistics.median(b / a for a, b in pairs), 4, "x")
        print(f"  The list's web page: {self.rate(self.address + 'list?name=hn/top'):.0f} a second", flush=True)

    def time_commits(self) -> None:
        source = {"type": "json", "url": f"{self.files}/changing.json"}
        (self.home / "config.json").write_text(json.dumps({"sources": {"changing": source}}))
        self.start_run(1).wait()
        address = urlsplit(self.address)
        with ExitStack() as stack:
            streams = [stack.enter_context(socket.create_connection((address.hostname, address.port or 0))) for _ in range(STREAMS)]
            for stream in streams:
                stream.sendall(f"GET /events HTTP/1.1\r\nHost: localhost\r\nAuthorization: {AUTHORIZATION}\r\n\r\n".encode())
            self.wait_for_event(streams)
            delays = [self.time_commit(count, streams) for count in range(2, 22)]
        self.report(f"A commit to {STREAMS} streams, the slowest of {len(delays)}", f"the median is {statistics.median(delays):.1f} ms",
                    max(delays), 100, " ms")

    def time_commit(self, count: int, streams: list[socket.socket]) -> float:
        """From when the entry arrived, which is within its transaction, until the last stream has the event."""
        with self.start_run(count):
            self.wait_for_event(streams)
            received_at = time.time()
        command = ["syncquery", "new", "changing", "--after", "0", "--json"]
        printed = subprocess.run(command, env=self.environment, check=True, capture_output=True, text=True).stdout
        last = json.loads(printed.splitlines()[-1])
        assert last["id"] == str(count - 1)
        return (received_at - float(last["seq"]) / 1e6) * 1000

    def time_long_list(self) -> None:
        """The server answers nobody else while it builds a reply, so these are also the waits of other clients."""
        self.start_run(LONG_LIST).wait()
        print(f"  With a list of {LONG_LIST} entries, one request for", flush=True)
        for path in ["api/lists/changing?limit=30", "api/lists/changing", "feeds/changing.atom", "api/search?q=item", "status"]:
            start = time.perf_counter()
            size = len(self.get(self.address + path))
            print(f"    /{path}: {(time.perf_counter() - start) * 1000:.0f} ms, {size / 1000:.0f} KB", flush=True)

    def start_run(self, count: int) -> "subprocess.Popen[bytes]":
        path = self.home / "www/changing.json"
        path.write_text(json.dumps([{"id": number, "title": f"Item {number}"} for number in range(count)]))
        os.utime(path, (1_700_000_000 + count, 1_700_000_000 + count))
        return subprocess.Popen(["syncworker", "once", "--quiet"], env=self.environment, cwd=self.home)

    @staticmethod
    def wait_for_event(streams: list[socket.socket]) -> None:
        with selectors.DefaultSelector() as waiting:
            for stream in streams:
                waiting.register(stream, selectors.EVENT_READ)
            while waiting.get_map():
                ready = waiting.select(timeout=10)
                assert ready, "a stream has had no event"
                for key, _ in ready:
                    if b"data:" in os.read(key.fd, 65536):
                        waiting.unregister(key.fileobj)
