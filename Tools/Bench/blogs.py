"""Made-up blogs with the full text of their posts, served by nginx from 30 loopback addresses."""

import json
import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from email.utils import formatdate
from pathlib import Path

from podcast import Writer

HOSTS = [f"127.0.0.{number}" for number in range(1, 31)]
FIRST_TIME = 1_700_000_000
PARAGRAPH_SIZE = 480


class Blogs:
    """The first posts are from an hour ago, or up to `spread` seconds before that."""

    def __init__(self, home: Path, spread: int = 0) -> None:
        self.spread = spread
        self.home = home
        self.folder = home / "blogs"
        self.folder.mkdir(exist_ok=True)
        self.writer = Writer()
        self.paragraphs = [f"<p>{self.writer.words(35)} {self.writer.link()} {self.writer.words(25)}</p>" for _ in range(6000)]
        self.posts: list[list[str]] = []
        self.post_count = 0
        self.edition = 0
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port: int = probe.getsockname()[1]

    @property
    def urls(self) -> list[str]:
        return [f"http://{HOSTS[number % len(HOSTS)]}:{self.port}/{number}.xml" for number in range(len(self.posts))]

    @property
    def last_modified(self) -> str:
        return formatdate(FIRST_TIME + self.edition, usegmt=True)

    def start(self, blogs: int, posts: int, size: int) -> None:
        """Publishes new blogs, whose posts have about `size` bytes each."""
        self.posts = [[self._post(size, self.spread) for _ in range(posts)] for _ in range(blogs)]
        self._publish()

    def add_post_to_each(self, size: int, keeping: int | None = None) -> None:
        self.posts = [[self._post(size), *posts][:keeping] for posts in self.posts]
        self._publish()

    def add_post(self, blog: int, size: int) -> None:
        """Its last post leaves the feed."""
        self.posts[blog] = [self._post(size), *self.posts[blog][:-1]]
        self._publish([blog])

    def subscribe(self, limits: dict[str, str], **keys: str) -> None:
        """Writes the configs of syncworker and newsboat."""
        outlines = "".join(f'<outline text="blog {number}" xmlUrl="{url}"/>' for number, url in enumerate(self.urls))
        (self.home / "blogs.opml").write_text(f"<opml><body>{outlines}</body></opml>")
        source = {"type": "feed", "opml": "blogs.opml", **keys}
        (self.home / "config.json").write_text(json.dumps({"limits": limits, "sources": {"blogs": source}}))
        (self.home / "urls").write_text("".join(f"{url}\n" for url in self.urls))
        (self.home / "newsboat.conf").write_text("reload-threads 4\n")

    @contextmanager
    def served(self) -> Iterator[None]:
        listening = "".join(f"listen {host}:{self.port};" for host in HOSTS)
        temporary = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (self.home / "blogs.conf").write_text(f"""daemon off; pid blogs.pid; events {{ worker_connections 4096; }}
            http {{ access_log off; {temporary} server {{ {listening} root blogs; }} }}""")
        nginx = subprocess.Popen(["/usr/sbin/nginx", "-p", self.home, "-c", "blogs.conf", "-e", "blogs.log"])
        try:
            time.sleep(0.5)
            yield
        finally:
            nginx.terminate()
            nginx.wait()

    def _post(self, size: int, spread: int = 0) -> str:
        self.post_count += 1
        html = "".join(self.writer.random.choices(self.paragraphs, k=max(1, size // PARAGRAPH_SIZE)))
        published_at = time.time() - 3600 - self.writer.random.uniform(0, spread)
        return (
            f"<item><guid isPermaLink='false'>{self.post_count}</guid><title>{self.writer.words(5)}</title>"
            f"<link>https://example.com/{self.post_count}</link><pubDate>{formatdate(published_at)}</pubDate>"
            f"<description><![CDATA[{html}]]></description></item>"
        )

    def _publish(self, blogs: list[int] | None = None) -> None:
        self.edition += 1
        draft = self.folder / "draft"
        for number in blogs or range(len(self.posts)):
            posts = self.posts[number]
            draft.write_text(f'<rss version="2.0"><channel><title>Blog {number}</title>{"".join(posts)}</channel></rss>')
            os.utime(draft, (FIRST_TIME + self.edition, FIRST_TIME + self.edition))
            draft.replace(self.folder / f"{number}.xml")
