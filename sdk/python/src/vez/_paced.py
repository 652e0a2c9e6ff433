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
    """The options of `paced`. Times are in seconds, and None is the default."""

    rate: str | None
    concurrency: int | None
    max_attempts: int | None
    deadline: float | None
    idempotent: bool
    give_up_after: float | None
    timeout: float | None
    classify: Classifier | None
    args: Sequence[str]
    binary: str | os.PathLike[str] | None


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
    """Calls `function` for each row, as fast as the receiver allows, and retries what is safe.

    Loop over it with `for` or `async for`, to get the results as they end. `function` is async, or
    plain and then run on threads. Leaving the loop ends the run. It raises `PacedError` if the
    receiver stays down or refuses the credentials.

    `rate` is a ceiling such as "100/s", `timeout` limits each call, and `args` has any other
    options of `vez pace`. `classify` gets what a call returned or raised. It gives a verdict, a
    verdict and the seconds to wait, or None for the default.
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
    """The results of `paced`. Nothing starts until the loop does, and there can be only one."""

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
    """Not an async generator, since that would go on starting calls for a while after `break`."""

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
