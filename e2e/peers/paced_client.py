"""The Python clients of `bench/run paced`. Each POSTs COUNT items, and prints its seconds.

Usage: paced_client.py CLIENT URL COUNT RATE VEZ. paced-client.js has the same set-up for Node.
"""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable

import httpx
import tenacity
import vez
from aiolimiter import AsyncLimiter

CONCURRENCY = 50

Post = Callable[[int], Awaitable[httpx.Response]]

name, url, count, rate, binary = sys.argv[1:]
rows = range(int(count))


async def with_vez(post: Post) -> None:
    async for _ in vez.paced(rows, post, binary=binary):
        pass


async def with_tenacity(post: Post) -> None:
    slots = asyncio.Semaphore(CONCURRENCY)

    @tenacity.retry(
        retry=tenacity.retry_if_result(lambda reply: reply.is_error),
        wait=tenacity.wait_random_exponential(multiplier=1, max=10),
        stop=tenacity.stop_after_attempt(11),
        # The receiver's count shows an item that was given up.
        retry_error_callback=lambda _: None,
    )
    async def retried(row: int) -> httpx.Response:
        return await post(row)

    async def send(row: int) -> None:
        async with slots:
            await retried(row)

    await asyncio.gather(*map(send, rows))


async def with_aiolimiter(post: Post) -> None:
    # One at a time, since a whole second's worth at once would be refused.
    limiter = AsyncLimiter(1, 1 / int(rate))

    async def limited(row: int) -> httpx.Response:
        async with limiter:
            return await post(row)

    await with_tenacity(limited)


CLIENTS = {"vez": with_vez, "tenacity": with_tenacity, "aiolimiter": with_aiolimiter}


async def main() -> None:
    # A developer's own proxy settings must not take the requests off loopback.
    async with httpx.AsyncClient(trust_env=False, timeout=60) as http:

        async def post(row: int) -> httpx.Response:
            return await http.post(url, json={"n": row})

        started = time.perf_counter()
        await CLIENTS[name](post)
        print(time.perf_counter() - started)


asyncio.run(main())
