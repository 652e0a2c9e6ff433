"""One run of `paced`: it gives rows to the pacer, and calls the function when the pacer says."""

import asyncio
import inspect
from collections.abc import AsyncIterable, Awaitable, Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Literal, TypeVar

from ._errors import PacedError
from ._pacer import Pacer
from ._replies import Classifier, release, reply_to
from ._threads import Ending, Threads, drop

T = TypeVar("T")
V = TypeVar("V")

_PROTOCOL = 1
# Rows that wait for their first try. Enough to keep the pacer busy, and few enough to be lazy.
_MAX_WAITING = 16
# No row is read while the consumer is this many results behind.
_MAX_UNREAD = 64
# Seconds for a row that is being read when the run ends. A source such as a queue may never answer.
_READ_GRACE = 1.0
_HALTS = {
    "down": "the receiver has accepted nothing for too long",
    "unauthorized": "the receiver refuses the credentials",
}


@dataclass(frozen=True, kw_only=True)
class PacedResult(Generic[T, V]):
    """Says how one item of `paced` ended."""

    item: T
    """The item, as you gave it."""
    index: int
    """Its position in the input, from 0."""
    outcome: Literal["sent", "failed", "unknown"]
    """It is `sent`, `failed`, or `unknown` if the item may have arrived."""
    attempts: int
    """The number of its calls, throttled ones included."""
    value: V | None
    """What its last call returned. A response with status 400 is `failed`, and is here too."""
    error: BaseException | None
    """What its last call raised."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What the caller asked for."""

    rows: Iterable[Any] | AsyncIterable[Any]
    function: Callable[[Any], Any]
    classify: Classifier | None
    timeout: float | None
    command: list[str]


class Run:
    """Gives each result to `emit`, and then None. The consumer then calls `raise_fault`.

    `read` runs a step of a plain iterator, away from the loop. By default it uses a thread.
    """

    def __init__(
        self,
        plan: Plan,
        loop: asyncio.AbstractEventLoop,
        emit: Callable[[PacedResult[Any, Any] | None], None],
        read: Callable[[Callable[[], object]], Awaitable[Ending]] | None = None,
    ) -> None:
        self._plan = plan
        self._loop = loop
        self._emit = emit
        self._callers, self._readers = Threads(loop), Threads(loop)
        self._read = read or (lambda step: asyncio.shield(self._readers.start(step)))
        self._pacer: Pacer | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._unfinished: dict[int, Any] = {}
        self._endings: dict[int, Ending] = {}
        self._untried: set[int] = set()
        self._taken = 0
        self._unread = 0
        self._has_room = asyncio.Event()
        self._is_stopped = False
        self._halt: PacedError | None = None
        self._fault: BaseException | None = None

    async def work(self) -> None:
        """Does the whole run, and leaves nothing behind, even if it is cancelled."""
        try:
            self._pacer = Pacer(self._plan.command)
            await self._obey(self._pacer)
        except BaseException as fault:
            self._fault = self._fault or fault
        self._is_stopped = True
        if self._pacer:
            self._pacer.close()
        for task in self._tasks:
            task.cancel()
        while True:
            # After a `break`, the end of `asyncio.run` cancels this task while it tidies up.
            with suppress(asyncio.CancelledError):
                await self._tidy_up()
                break
        self._emit(None)

    def stop(self) -> None:
        """No call starts after this, and `work` ends soon. Safe from any thread."""
        self._is_stopped = True
        if self._pacer:
            self._pacer.kill()

    def note_read(self) -> None:
        """The consumer has taken a result. Call it on the loop."""
        self._unread -= 1
        self._has_room.set()

    def raise_fault(self) -> None:
        if self._halt:
            self._halt.unfinished = list(self._unfinished.values())
            self._halt.taken = self._taken
            raise self._halt from self._fault or self._halt.__cause__
        if self._fault:
            raise self._fault

    async def _obey(self, pacer: Pacer) -> None:
        feeder = None
        while not self._is_stopped and (message := await pacer.hear()) is not None:
            if "try" in message:
                self._untried.discard(message["try"])
                self._has_room.set()
                self._spawn(self._try(pacer, message["try"]))
            elif "done" in message:
                self._finish(message["done"], message["outcome"], message["attempts"])
            elif "ready" in message:
                if message["ready"] != _PROTOCOL:
                    self._halt = PacedError("usage", "this vez command needs a newer SDK")
                    return
                feeder = self._spawn(self._feed(pacer))
            elif "summary" in message:
                self._note_halt(message["summary"]["halt"])
                break
        else:
            if self._is_stopped:
                return
            status = pacer.close()
            reason: Any = "usage" if status == 2 and not feeder else "crashed"
            self._halt = PacedError(reason, pacer.log or f"vez pace ended with status {status}")
        self._is_stopped = True
        self._has_room.set()
        if feeder:
            await asyncio.wait([feeder], timeout=_READ_GRACE)

    def _note_halt(self, halt: Any) -> None:
        if halt and not self._halt:
            self._halt = PacedError(halt, _HALTS.get(halt, halt))
            errors = [ending.error for ending in self._endings.values() if ending.error]
            self._halt.__cause__ = errors[-1] if errors else None

    def _spawn(self, work: Any) -> asyncio.Task[None]:
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _feed(self, pacer: Pacer) -> None:
        try:
            take = self._source()
            while await self._wait_for_room() and await take():
                self._untried.add(self._taken - 1)
                pacer.tell({"add": self._taken - 1})
        except BaseException as fault:
            # The rows that were taken still get their results, and then this is raised.
            if not self._is_stopped:
                self._fault = fault
        pacer.tell({"end": True})

    async def _wait_for_room(self) -> bool:
        while not self._is_stopped:
            if len(self._untried) < _MAX_WAITING and self._unread < _MAX_UNREAD:
                return True
            self._has_room.clear()
            await self._has_room.wait()
        return False

    def _source(self) -> Callable[[], Awaitable[bool]]:
        """A function that takes one more row, and says whether there was one."""
        rows = self._plan.rows
        stream = aiter(rows) if isinstance(rows, AsyncIterable) else None
        plain = _lazily(rows)

        async def take() -> bool:
            if stream is not None:
                return self._keep(await anext(stream, _NO_ROW))
            if type(rows) in (list, tuple, range):  # These cannot block.
                return self._keep(next(plain, _NO_ROW))
            ending = await self._read(
                lambda: not self._is_stopped and self._keep(next(plain, _NO_ROW))
            )
            if ending.error:
                raise ending.error
            return bool(ending.value)

        return take

    def _keep(self, row: object) -> bool:
        if row is _NO_ROW:
            return False
        self._unfinished[self._taken] = row
        self._taken += 1
        return True

    async def _try(self, pacer: Pacer, index: int) -> None:
        if index in self._endings:
            await release(self._endings.pop(index))
        try:
            async with asyncio.timeout(self._plan.timeout):
                ending = Ending(await self._call(self._unfinished[index]))
        except _CarriedError as carried:
            ending = Ending(error=carried.error)
        except BaseException as error:
            ending = Ending(error=error)
        self._endings[index] = ending
        if self._is_stopped:
            return
        if not isinstance(ending.error, Exception | asyncio.CancelledError | None):
            self._fault = ending.error  # Such as SystemExit, which is meant for the program.
            self.stop()
            return
        try:
            reply = reply_to(ending, self._plan.classify)
        except Exception as error:
            if not self._halt:
                self._halt = PacedError("classify", repr(error))
                self._halt.__cause__ = error
            pacer.tell({"stop": True})
            reply = {"verdict": "unknown"}
        pacer.tell({"reply": index, **reply})

    async def _call(self, item: object) -> object:
        function = self._plan.function
        if self._is_stopped:
            return None
        if inspect.iscoroutinefunction(function):
            return await function(item)
        running = self._callers.start(partial(self._call_unless_stopped, item))
        try:
            ending = await asyncio.shield(running)
        except asyncio.CancelledError:
            running.add_done_callback(
                lambda done: None if done.cancelled() else drop(done.result())
            )
            if not self._is_stopped:
                running.cancel()  # It timed out, so the end of the run does not wait for it.
            raise
        if ending.error is not None:
            raise _CarriedError(ending.error)
        if self._is_stopped:
            drop(ending)
            return None
        # A lambda around an async function is plain, but gives something to await.
        return await ending.value if inspect.isawaitable(ending.value) else ending.value

    def _call_unless_stopped(self, item: object) -> object:
        return None if self._is_stopped else self._plan.function(item)

    def _finish(self, index: int, outcome: Any, attempts: int) -> None:
        ending = self._endings.pop(index)
        self._unread += 1
        self._emit(
            PacedResult(
                item=self._unfinished.pop(index),
                index=index,
                outcome=outcome,
                attempts=attempts,
                value=ending.value,
                error=ending.error,
            )
        )

    async def _tidy_up(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks)
        await self._callers.close(self._plan.timeout)
        await self._readers.close(_READ_GRACE)
        while self._endings:
            await release(self._endings.popitem()[1])


class _CarriedError(Exception):
    """Takes a thread's exception through a coroutine, which would change a StopIteration."""

    def __init__(self, error: BaseException) -> None:
        self.error = error


_NO_ROW = object()


def _lazily(rows: Any) -> Iterator[Any]:
    """Puts off `iter(rows)`, which can block, until the first row is read."""
    for row in rows:  # noqa: UP028  # `yield from` would close the caller's generator with this one.
        yield row
