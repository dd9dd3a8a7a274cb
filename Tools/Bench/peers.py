"""peers.py PEER URL_PATTERN COUNT: seconds for a pass of downloads and one of revalidations, cached in SQLite."""

import asyncio
import sys
import time
from concurrent.futures import ThreadPoolExecutor

peer, pattern, count = sys.argv[1:]
URLS = [pattern % n for n in range(int(count))]
CONNECTIONS = 32


async def in_parallel(get):
    remaining = iter(URLS)

    async def work():
        for url in remaining:
            assert len(await get(url)) == 2048

    started = time.perf_counter()
    await asyncio.gather(*(work() for _ in range(CONNECTIONS)))
    return time.perf_counter() - started


async def aiohttp_client_cache():
    from aiohttp_client_cache import CachedSession, SQLiteBackend

    async with CachedSession(cache=SQLiteBackend("aiohttp.db", fast_save=True)) as session:

        async def get(url):
            async with session.get(url, refresh=True) as response:
                return await response.read()

        return [await in_parallel(get) for _ in range(2)]


async def hishel():
    from hishel import AsyncSqliteStorage
    from hishel.httpx import AsyncCacheClient

    async with AsyncCacheClient(storage=AsyncSqliteStorage(database_path="hishel.db")) as client:

        async def get(url):
            return (await client.get(url)).content

        return [await in_parallel(get) for _ in range(2)]


async def requests_cache():
    from requests_cache import CachedSession

    session = CachedSession("requests.db", always_revalidate=True, wal=True)
    with ThreadPoolExecutor(8) as pool:

        async def get(url):
            return (await asyncio.get_running_loop().run_in_executor(pool, session.get, url)).content

        return [await in_parallel(get) for _ in range(2)]


print(*asyncio.run(globals()[peer.replace("-", "_")]()))
