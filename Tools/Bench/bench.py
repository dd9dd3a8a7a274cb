"""bench.py BIN [GROUP...]: measures the release build side by side with its yardsticks, on loopback.

The groups are preload, bulk, apis, feeds, load, writes, peers, reads, wide, serve, idle, scale and memory.
The method is in docs/performance.md.
"""

import itertools
import json
import os
import re
import resource
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from apis import APIs
from load import Load
from podcast import podcast
from serve import Serve
from wide import Wide

BIN, HERE = Path(sys.argv[1]).resolve(), Path(__file__).resolve().parent
HOME = Path(tempfile.mkdtemp(prefix="syncworker-bench-"))
DATABASE = HOME / "cache/cache.db"
ENV = {"PATH": f"{BIN}:{os.environ['PATH']}:/usr/sbin", "HOME": str(HOME), "SYNCWORKER_DATABASE": str(DATABASE),
       "SYNCWORKER_CONFIG": str(HOME / "config.json")}
CURL = ["curl", "-fs", "--no-progress-meter", "--parallel", "--parallel-immediate", "--parallel-max"]
ONCE = ["syncworker", "once"]
URLS = 10_000
missed = []


def output(*command, **extra):
    return subprocess.run(list(map(str, command)), env=ENV | extra, cwd=HOME, check=True, capture_output=True, text=True).stdout


def cpu_time():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(*commands, clock=time.perf_counter, **extra):
    """Milliseconds for some whole processes."""
    started = clock()
    for command in commands:
        subprocess.run(list(map(str, command)), env=ENV | extra, cwd=HOME, check=True, stdout=subprocess.DEVNULL)
    return (clock() - started) * 1000


def cold(**options):
    shutil.rmtree(DATABASE.parent, ignore_errors=True)
    return timed(ONCE, **options)


def configure(limits=None, **sources):
    (HOME / "config.json").write_text(json.dumps({"limits": limits or {}, "sources": sources}))


@contextmanager
def running(*command):
    process = subprocess.Popen(list(map(str, command)), env=ENV, cwd=HOME, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def report(work, measured, value, must, unit="x"):
    print(f"{work:<48}{measured:<34}{value:6.2f}{unit} (must be at most {must:g}{unit})", flush=True)
    if value > must:
        missed.append(work)


def compare(work, ours, theirs, must, runs, unit="ms"):
    """Runs the two in turn, so that both meet the same load, and takes the median of the ratios."""
    pairs = [(ours(), theirs()) for _ in range(runs)]
    medians = [statistics.median(side) for side in zip(*pairs)]
    report(work, f"{medians[0]:.1f} against {medians[1]:.1f} {unit}", statistics.median(a / b for a, b in pairs), must)
    return medians[0]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def start_servers(stack):
    """The made-up Hacker News at 50 ms, the same behind TLS, and nginx with 2 KB at any path under /n/."""
    news = stack.enter_context(running("SyncDemoOrigin", "--slow")).stdout.readline().strip()
    output(*"openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=bench -keyout key.pem -out cert.pem".split(),
           "-addext", "subjectAltName=IP:127.0.0.1")
    (HOME / "bundle.pem").write_text(Path("/etc/ssl/certs/ca-certificates.crt").read_text() + (HOME / "cert.pem").read_text())
    (HOME / "www").mkdir()
    (HOME / "www/body.json").write_text(json.dumps(os.urandom(1023).hex()))
    os.utime(HOME / "www/body.json", (1_700_000_000, 1_700_000_000))
    plain, secure = free_port(), free_port()
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (HOME / "nginx.conf").write_text(f"""daemon off; pid nginx.pid; events {{}}
        http {{ access_log off; keepalive_requests 1000000; {temporary}
          server {{ listen 127.0.0.1:{plain}; root www; add_header Cache-Control no-cache; rewrite ^/n/ /body.json; }}
          server {{ listen 127.0.0.1:{secure} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
                    location / {{ proxy_pass {news}; }} }} }}""")
    stack.enter_context(running("nginx", "-p", HOME, "-c", "nginx.conf", "-e", "error.log"))
    time.sleep(0.5)
    return news, f"https://127.0.0.1:{secure}", f"http://127.0.0.1:{plain}"


def load_news():
    configure(hn={"type": "hackernews", "base_url": f"{NEWS}/v0"})
    cold()


def configure_urls(count):
    configure({"max_responses": 2 * count, "max_size": "1GB"},
              api={"type": "urls", "connections": 32, "urls": [f"{FILES}/n/{n}" for n in range(count)]})


def preload():
    def curl(base, *options):
        lists = [f"{base}/v0/{name}stories.json" for name in ("top", "new")]
        items = [f"{base}/v0/item/{n}.json" for n in (*range(1, 31), *range(101, 131))]
        return [[*CURL, 64, *options, *urls] for urls in (lists, items)]

    load_news()
    compare("Cold preload / curl", cold, lambda: timed(*curl(NEWS)), 1.15, 9)
    configure(hn={"type": "hackernews", "base_url": f"{SECURE}/v0"})
    compare("The same over TLS, CPU time / curl", lambda: cold(clock=cpu_time, CURL_CA_BUNDLE="bundle.pem"),
            lambda: timed(*curl(SECURE, "--cacert", "bundle.pem"), clock=cpu_time), 0.3, 3)


def bulk():
    configure_urls(URLS)
    curl = [*CURL, 32, f"{FILES}/n/[0-{URLS - 1}]"]
    compare("10,000 downloads / curl", cold, lambda: timed(curl), 1.5, 7)
    compare("10,000 revalidations / curl", lambda: timed(ONCE),
            lambda: timed([*curl, "-H", f'If-None-Match: "{1_700_000_000:x}-800"']), 1.1, 7)
    counts = json.loads(output("syncquery", "status", "--json"))["requests"]
    assert (counts["downloaded"], counts["not_modified"]) == (URLS, 7 * URLS), f"work was skipped: {counts}"


def apis():
    APIs(HOME, ENV, FILES, report).measure()


def feeds():
    def further_copy(measure):
        one = measure(1)
        return (measure(21) - one) / 20

    def stored(copies):
        configure(**{f"show{n}": {"type": "feed", "url": f"{FILES}/podcast.rss?{n}"} for n in range(copies)})
        return cold(clock=cpu_time)

    def parsed(copies):
        return timed(["xmllint", "--noout", *["www/podcast.rss"] * copies], clock=cpu_time)

    (HOME / "www/podcast.rss").write_text(podcast(episodes=100), encoding="utf-8")
    compare("A further podcast feed, CPU time / xmllint", lambda: further_copy(stored), lambda: further_copy(parsed), 8, 15)
    count = int(output("sqlite3", DATABASE, "SELECT count(text) FROM entries"))
    assert count == 21 * 100, f"work was skipped: {count} entries"


def load():
    Load(HOME, ENV, report).measure()


def writes():
    Load(HOME, ENV, report).unchanged_news(NEWS)


def peers():
    output(sys.executable, "-m", "venv", "venv")
    subprocess.run([HOME / "venv/bin/pip", "install", "-q", "--disable-pip-version-check", "aiohttp-client-cache[sqlite]",
                    "hishel[httpx,async]", "requests-cache"], check=True)
    times = {peer: [float(n) * 1000 for n in output("venv/bin/python", HERE / "peers.py", peer, f"{FILES}/n/%d", URLS).split()]
             for peer in ("aiohttp-client-cache", "hishel", "requests-cache")}
    print("  " + "; ".join(f"{peer} {first:.0f} and {second:.0f} ms" for peer, (first, second) in times.items()))
    configure_urls(URLS)
    for index, (work, ours) in enumerate((("downloads", cold), ("revalidations", lambda: timed(ONCE)))):
        compare(f"10,000 {work} / the fastest peer", ours, lambda: min(pair[index] for pair in times.values()), 1 / 8, 3)


def read(mode, name="hn/top", count=5000, percentile=0, database=DATABASE):
    return float(output("SyncReadBenchmark", database, name, mode, count).split()[percentile])


def reads():
    load_news()
    output("cc", "-O2", "-o", "page", HERE / "page.c", "-lsqlite3")
    for mode, must in (("disk", 1.5), ("memory", 0.3)):
        compare(f"A page from {mode} / C", lambda: read(mode), lambda: float(output("./page", DATABASE, 5000)), must, 9, "µs")
    page = "SELECT * FROM list_entries WHERE list = 'hn/top' ORDER BY position"
    compare("syncquery list --json / sqlite3", lambda: timed(["syncquery", "list", "hn/top", "--json"]),
            lambda: timed(["sqlite3", "-readonly", "-json", DATABASE, page]), 3, 41)
    idle_run = statistics.median(timed([*ONCE, "--due"]) for _ in range(21))
    report("once --due with nothing due", "", idle_run, 20, " ms")

    def beside_writer():
        with running("sh", "-c", "trap exit TERM; while syncworker once -q api; do :; done"):
            return read("disk", count=20_000, percentile=1)

    configure(hn={"type": "hackernews", "base_url": f"{NEWS}/v0"}, api={"type": "urls", "urls": [f"{FILES}/n/{n}" for n in range(1000)]})
    timed(ONCE)
    compare("A read's 99th percentile, writer / none", beside_writer, lambda: read("disk", count=20_000, percentile=1), 3, 5, "µs")


def wide():
    Wide(HOME, ENV, FILES, report).measure()


def serve():
    load_news()
    Serve(HOME, ENV, FILES, report).measure()


def memory():
    def peak():
        shutil.rmtree(DATABASE.parent, ignore_errors=True)
        output("/usr/bin/time", "-o", "peak", "-f", "%M", *ONCE)
        return int((HOME / "peak").read_text()) * 1024 / 1e6

    for count in (10_000, 100_000):
        configure_urls(count)
        print(f"Peak memory for {count:,} downloads: {peak():.0f} MB", flush=True)

    def feed(items):
        return f"<rss><channel><title>Large</title>{items}</channel></rss>"

    documents = {
        "unclosed tags": ("feed", feed(f"<item><description>{'<br>' * 3_990_000}</description></item>")),
        "bare ampersands": ("feed", feed(f"<item><description>{'a & ' * 3_990_000}</description></item>")),
        "short posts": ("feed", feed("".join(f"<item><link>/{n}</link><title>{n:031}</title></item>" for n in range(200_000)))),
        "episodes": ("feed", podcast(episodes=4000)),
        "short JSON items": ("json", json.dumps([{"id": n, "title": f"{n:050}"} for n in range(200_000)])),
        "JSON arrays": ("json", json.dumps([{"id": 1, "rest": [[]] * 3_990_000}])),
    }
    for shape, (kind, text) in documents.items():
        (HOME / "www/large").write_text(text, encoding="utf-8")
        configure({"max_size": "1GB"}, large={"type": kind, "url": f"{FILES}/large"})
        report(f"Peak memory for {len(text) / 1e6:.0f} MB of {shape}", "", peak(), 150, " MB")

    (HOME / "www/large").write_text(podcast(episodes=2000), encoding="utf-8")
    configure({"max_size": "2GB"}, **{f"show{n}": {"type": "feed", "url": f"{FILES}/large?{n}"} for n in range(32)})
    report("Peak memory for 32 podcasts of 8 MB", "", peak(), 200, " MB")
    configure({"max_size": "2GB"}, api={"type": "urls", "connections": 32, "urls": [f"{FILES}/large?{n}" for n in range(100)]})
    report("Peak memory for 100 URLs of 8 MB", "", peak(), 200, " MB")


def idle():
    def switches(pid):
        return {task.name: int(re.search(r"^voluntary_ctxt_switches:\s+(\d+)", (task / "status").read_text(), re.M)[1])
                for task in Path(f"/proc/{pid}/task").iterdir()}

    configure(hn={"type": "hackernews", "base_url": f"{NEWS}/v0"})
    shutil.rmtree(DATABASE.parent, ignore_errors=True)
    with running("syncworker", "run") as daemon:
        time.sleep(8)
        before = switches(daemon.pid)
        time.sleep(48)
        wakes = sum(count - before.get(task, 0) for task, count in switches(daemon.pid).items())
        resident = int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{daemon.pid}/status").read_text())[1]) / 1024
    report("The idle daemon, resident", "", resident, 30, " MiB")
    report("Its wake-ups between two minutes' ticks", "", wakes, 0, "")


def scale():
    def both(work, measure, runs=3):
        compare(f"100,000 / 10,000: {work}", lambda: measure(100_000), lambda: measure(10_000), 1.3, runs, "µs")

    def per_item(count, sources, command="once", limits=None, fresh=False):
        """Microseconds an item for one run on the cache of that size."""
        if fresh:
            shutil.rmtree(HOME / str(count), ignore_errors=True)
        configure({"max_responses": 2 * count, "max_size": "1GB", **(limits or {})}, **sources(count))
        return timed(["syncworker", command, "--database", f"{count}/cache.db"]) * 1000 / count

    def urls(count):
        return {"api": {"type": "urls", "connections": 32, "urls": [f"{FILES}/n/{n}" for n in range(count)]}}

    def items(count):
        return {"items": {"type": "json", "url": f"{FILES}/{count}.json"}}

    def prune(count):
        per_item(count, items, fresh=True)
        time.sleep(1)
        return per_item(count, items, "prune", {"max_age": "1s"})

    def publish(count):
        first = -next(editions)
        path = HOME / f"www/{count}.json"
        path.write_text(json.dumps(
            [{"id": n, "title": f"Item {n} of group{n % 100}", "text": f"Some words about number{n * 7919 % count}."} for n in range(first, count)]))
        os.utime(path, (1_700_000_000 - first,) * 2)

    def add_item(count):
        publish(count)
        return per_item(count, items)

    editions = itertools.count()
    for count in (10_000, 100_000):
        publish(count)
    both("URL download", lambda count: per_item(count, urls, fresh=True))
    both("URL revalidation", lambda count: per_item(count, urls))
    both("entry load", lambda count: per_item(count, items, fresh=True))
    both("entry refresh", lambda count: per_item(count, items))
    both("a new item on top", add_item)
    both("search, a match", lambda count: read("search", "group7", 100, database=f"{count}/cache.db") / (count / 100), 7)
    both("page read", lambda count: read("disk", "items", database=f"{count}/cache.db"), 9)
    both("prune", prune)


with ExitStack() as stack:
    stack.callback(shutil.rmtree, HOME)
    HOME.chmod(0o755)
    NEWS, SECURE, FILES = start_servers(stack)
    for group in sys.argv[2:] or ["preload", "bulk", "apis", "feeds", "load", "writes", "peers", "reads", "wide", "serve", "idle", "scale", "memory"]:
        globals()[group]()
sys.exit(f"missed: {'; '.join(missed)}" if missed else 0)
