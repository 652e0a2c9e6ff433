"""Calls the program's own function for each row, at the pace that `vez pace` finds."""

import asyncio
import math
import os
import sys
from collections.abc import AsyncIterable, Awaitable, Callable, Generator, Iterable, Sequence
from contextlib import suppress
from contextvars import copy_context
from queue import SimpleQueue
from threading import Thread
from typing import Any, Generic, Self, TypedDict, TypeVar, Unpack, overload

from ._binary import find_binary
from ._replies import Classifier
from ._run import PacedResult, Plan, Run
from ._threads import Ending

T = TypeVar("T")
V = TypeVar("V")


class PacedOptions(TypedDict, total=False):
    """The keyword arguments of `paced`. Times are in seconds, and `None` means the default.

    An unknown option raises `TypeError`.
    """

    rate: str | None
    """A ceiling, such as `"100/s"`. The pace starts there. The default is none."""
    concurrency: int | None
    """The most calls at once. Below that, Vez allows what the pace needs. The default is 4096."""
    max_attempts: int | None
    """The most calls for one item. Throttled calls do not count. The default is 8."""
    deadline: float | None
    """How long after its first call an item may still be tried again. The default is an hour."""
    idempotent: bool
    """Says that a repeated call does no harm, so an item that may have arrived can go again. It is
    off by default.
    """
    give_up_after: float | None
    """Ends the run once the receiver has accepted nothing for this long. The default is 5
    minutes.
    """
    timeout: float | None
    """The time limit of each call. A call that takes longer is `unknown`. Python cannot stop a
    plain function, so its thread runs on: give your HTTP client a timeout too. The default is no
    limit.
    """
    classify: Classifier | None
    """Gives your own verdict on a call, for a provider that reports a limit in its own way. See
    `Classifier`.
    """
    args: Sequence[str]
    """Any other options of `vez pace`, such as a fixed pace."""
    binary: str | os.PathLike[str] | None
    """The path of the `vez` command. The default is the one in this package, if it has one, or else
    `vez` on the `PATH`. If there is none, `paced` raises `FileNotFoundError`.
    """


@overload
def paced(
    rows: Iterable[T] | AsyncIterable[T],
    function: Callable[[T], Awaitable[V]],
    **options: Unpack[PacedOptions],
) -> "Paced[T, V]": ...
@overload
def paced(
    rows: Iterable[T] | AsyncIterable[T],
    function: Callable[[T], V],
    **options: Unpack[PacedOptions],
) -> "Paced[T, V]": ...
def paced(
    rows: Iterable[T] | AsyncIterable[T],
    function: Callable[[T], Any],
    **options: Unpack[PacedOptions],
) -> "Paced[T, Any]":
    """Calls your function for each row, as fast as the receiver allows.

    It finds the rate limit, obeys the receiver's hints, and retries what is safe to retry. It runs
    the command `vez pace`, and needs no server. Your rows never leave your program.

    Loop over it with `for` or `async for`. Both take any iterable or async iterable as `rows`, and
    an async or plain `function`. A plain function runs on threads, with as many as the calls need.
    `PacedOptions` lists the options.

    Results come in the order in which they end. Rows are read about 16 ahead of the calls, and
    reading stops while you take no results. A failed item is a result, not an error. If the run
    cannot go on, the loop raises `PacedError` after the last result.

    Make one request in your function, since a retry calls all of it again. Turn off your client
    library's own retries, because they hide refusals from the pacer. `paced` adds no
    `Idempotency-Key` and keeps no state file, so record the results yourself if a run must resume
    after a crash.

    Unless `classify` gives its own `Verdict`, Vez reads the end of a call like this:

    - A response of `requests`, `httpx`, `urllib` or `aiohttp` is an HTTP reply, which Vez reads as
      `vez send` does. A body that is not read yet stays unread, so Vez sees no GraphQL error in it.
    - Any other value is `sent`.
    - An exception with `status_code`, `http_status`, `status` or `response`, as from Twilio, Stripe
      or OpenAI, is that HTTP reply, but never a success.
    - A refused connection, a DNS or TLS failure, or a timeout while connecting is `unreachable`.
    - Any other timeout or a lost connection is `unknown`.
    - Any other exception is `failed`.

    These rules also apply to the exceptions that an exception wraps.

    `for` reads a plain iterable on your own thread, so a database cursor works. While it waits for
    a row, calls and retries go on, and their results wait. `async for` reads it on another thread.
    If `rows` raises, the rows already taken finish first.

    After `break`, cancelling or Ctrl-C, no more calls start. Async calls are cancelled, and plain
    ones are waited for, up to `timeout`. Those calls get no result, and may have arrived. After
    `break` in `async for`, the waiting goes on in a task, which `asyncio.run` lets finish. A row
    that comes over a second after an `async for` has stopped is dropped.
    """
    if unknown := options.keys() - PacedOptions.__annotations__.keys():
        raise TypeError(f"paced() has no option called {min(unknown)!r}")
    if not callable(function):
        raise TypeError("paced() takes the rows first, and then a function")
    timeout = options.get("timeout")
    if timeout is not None and not timeout > 0:
        raise ValueError("timeout must be above 0")
    flags = {
        "rate": options.get("rate"),
        "concurrency": options.get("concurrency"),
        "max-attempts": options.get("max_attempts"),
        "deadline": _duration(options.get("deadline")),
        "give-up-after": _duration(options.get("give_up_after")),
    }
    command = [find_binary(options.get("binary")), "pace", *options.get("args", ())]
    command += [f"--{name}={value}" for name, value in flags.items() if value is not None]
    command += ["--idempotent"] if options.get("idempotent") else []
    classify = options.get("classify")
    return Paced(
        Plan(rows=rows, function=function, classify=classify, timeout=timeout, command=command)
    )


class Paced(Generic[T, V]):
    """What `paced` returns: the results, for one `for` or `async for` loop.

    Nothing starts until the loop does. A second loop raises `RuntimeError`, since it would send the
    rows again.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan: Plan | None = plan

    def __aiter__(self) -> "AsyncResults[T, V]":
        return AsyncResults(self._take_plan())

    def __iter__(self) -> Generator[PacedResult[T, V], None, None]:
        return _results(self._take_plan())

    def _take_plan(self) -> Plan:
        plan, self._plan = self._plan, None
        if plan is None:
            raise RuntimeError("a second loop over paced() would send the rows again")
        return plan


class AsyncResults(Generic[T, V]):
    """The iterator that `async for` gets from a `Paced`.

    It is not an async generator, since that would go on starting calls for a while after `break`.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._results: asyncio.Queue[PacedResult[T, V] | None] = asyncio.Queue()
        self._started: tuple[Run, asyncio.Task[None]] | None = None
        self._is_over = False

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> PacedResult[T, V]:
        if self._is_over:
            raise StopAsyncIteration
        if not self._started:
            run = Run(self._plan, asyncio.get_running_loop(), self._results.put_nowait)
            self._started = run, asyncio.create_task(run.work())
            _working.add(self._started[1])
            self._started[1].add_done_callback(_working.discard)
        run = self._started[0]
        try:
            result = await self._results.get()
        except asyncio.CancelledError:
            await self.aclose()
            raise
        if result is None:
            self._is_over = True
            run.raise_fault()
            raise StopAsyncIteration
        run.note_read()
        return result

    async def aclose(self) -> None:
        """Ends the run, and waits until nothing of it is left."""
        self._is_over = True
        if self._started:
            run, task = self._started
            run.stop()
            await asyncio.wait([task])

    def __del__(self) -> None:
        if self._started and not self._is_over:
            self._started[0].stop()


# The loop holds tasks only weakly, and a run's task must outlive a `break` to tidy up.
_working: set[asyncio.Task[None]] = set()


def _results(plan: Plan) -> Generator[PacedResult[Any, Any], None, None]:
    """Runs a loop on another thread, and reads the rows on this one, as database cursors need."""
    loop = asyncio.new_event_loop()
    events: SimpleQueue[PacedResult[Any, Any] | Callable[[], None] | None] = SimpleQueue()

    def on_loop(callback: Callable[..., object], *args: object) -> None:
        with suppress(RuntimeError):  # The run has ended, and the loop has closed.
            loop.call_soon_threadsafe(callback, *args)

    async def read(step: Callable[[], object]) -> Ending:
        answer: asyncio.Queue[Ending] = asyncio.Queue()

        def job() -> None:
            try:
                ending = Ending(step())
            except Exception as error:
                ending = Ending(error=error)
            on_loop(answer.put_nowait, ending)

        events.put(job)
        return await answer.get()

    def serve() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(run.work())

    run = Run(plan, loop, events.put, read)
    thread = Thread(target=copy_context().run, args=(serve,), name="vez-paced", daemon=True)
    try:
        thread.start()
        while event := events.get():
            if isinstance(event, PacedResult):
                on_loop(run.note_read)
                yield event
            else:
                event()
    finally:
        run.stop()
        # Daemon threads no longer run while Python exits.
        if thread.is_alive() and not sys.is_finalizing():
            thread.join()
    run.raise_fault()


def _duration(seconds: float | None) -> str | None:
    return None if seconds is None else f"{math.ceil(seconds * 1000)}ms"
