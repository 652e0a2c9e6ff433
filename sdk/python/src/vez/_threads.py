"""Runs plain functions on threads, for an event loop."""

import asyncio
import inspect
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import Any


@dataclass(frozen=True)
class Ending:
    """What a call returned or raised."""

    value: Any = None
    error: BaseException | None = None


class Threads:
    """A pool that grows whenever no thread is free. Use it only from the loop's thread.

    Its threads are daemons, unlike a `ThreadPoolExecutor`'s, so that a call which never returns
    cannot keep the program alive. They are reused, because clients keep a connection for each.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._inboxes: dict[Thread, SimpleQueue[Callable[[], None] | None]] = {}
        self._idle: list[Thread] = []
        self._running: set[asyncio.Future[Ending]] = set()

    def start(self, work: Callable[[], object]) -> asyncio.Future[Ending]:
        """Starts `work`. Cancelling the future does not stop it, but `close` then ignores it."""
        thread = self._idle.pop() if self._idle else self._add_thread()
        future: asyncio.Future[Ending] = self._loop.create_future()
        self._running.add(future)
        self._inboxes[thread].put(partial(copy_context().run, self._do, work, thread, future))
        return future

    async def close(self, patience: float | None) -> None:
        """Waits this long for the running calls. A slower call's thread ends when it returns."""
        for inbox in self._inboxes.values():
            inbox.put(None)
        if self._running:
            await asyncio.wait(self._running, timeout=patience)
        for thread in self._idle:
            thread.join()

    def _add_thread(self) -> Thread:
        inbox: SimpleQueue[Callable[[], None] | None] = SimpleQueue()

        def serve() -> None:
            while job := inbox.get():
                job()

        thread = Thread(target=serve, name="vez-paced", daemon=True)
        thread.start()
        self._inboxes[thread] = inbox
        return thread

    def _do(
        self, work: Callable[[], object], thread: Thread, future: asyncio.Future[Ending]
    ) -> None:
        try:
            ending = Ending(work())
        except BaseException as error:
            ending = Ending(error=error)
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._finish, ending, thread, future)

    def _finish(self, ending: Ending, thread: Thread, future: asyncio.Future[Ending]) -> None:
        self._idle.append(thread)
        self._running.discard(future)
        if future.cancelled():
            drop(ending)
        else:
            future.set_result(ending)


def drop(ending: Ending) -> None:
    """Closes a coroutine that a function returned and nobody will await, or Python would warn."""
    if inspect.iscoroutine(ending.value):
        ending.value.close()
