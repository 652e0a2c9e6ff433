import asyncio
import gc
import itertools
import os
import signal
import sqlite3
import subprocess
import sys
import threading
import warnings
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import pytest
import requests
from conftest import Stub

import vez

paced = partial(vez.paced, binary=os.environ["VEZ_BIN"], rate="1000/s")
# Only a broken test waits this long.
PATIENCE = 30

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True, scope="module")
def earlier_garbage_is_gone() -> None:
    """Other files' tests leave open connections, whose warnings would fail these tests."""
    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        gc.collect()


@pytest.fixture(autouse=True)
def nothing_is_left() -> Iterator[None]:
    yield
    assert [t for t in threading.enumerate() if t.name == "vez-paced"] == []
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)


def collect(results: Any, style: str) -> list[vez.PacedResult[Any, Any]]:
    async def gather() -> list[Any]:
        return [result async for result in results]

    return list(results) if style == "for" else asyncio.run(gather())


both_loops = pytest.mark.parametrize("style", ["for", "async for"])


@both_loops
def test_every_kind_of_rows_and_function(style: str) -> None:
    async def stream() -> AsyncIterator[int]:
        for n in range(40):
            yield n

    async def double(n: int) -> int:
        return 2 * n

    for rows, function in [
        (range(40), double),
        (stream(), lambda n: 2 * n),
        (iter(range(40)), lambda n: double(n)),
    ]:
        results = collect(paced(rows, function), style)
        assert sorted((r.index, r.item, r.value, r.outcome, r.attempts) for r in results) == [
            (n, n, 2 * n, "sent", 1) for n in range(40)
        ]


def test_requests_is_tried_again_after_a_throttle(stub: Stub) -> None:
    throttled = {"errors": [{"extensions": {"code": "THROTTLED"}}]}
    json = {"Content-Type": "application/json"}
    stub.replies = [(429, {"Retry-After": "0"}, None), (200, json, throttled), (201, json, "ã")]
    [result] = paced([1], lambda n: requests.post(stub.url, json=n))
    assert (result.outcome, result.attempts, result.value.json()) == ("sent", 3, "ã")


@pytest.mark.parametrize(
    ("status", "idempotent", "outcome", "attempts"),
    [(400, True, "failed", 1), (0, False, "unknown", 1), (0, True, "sent", 2)],
)
def test_httpx_is_tried_again_only_if_safe(
    stub: Stub, status: int, idempotent: bool, outcome: str, attempts: int
) -> None:
    async def post(_: int) -> httpx.Response:
        async with httpx.AsyncClient() as client:
            return (await client.post(stub.url)).raise_for_status()

    stub.replies = [(status, {}, None), (200, {}, None)]
    [result] = collect(paced([1], post, idempotent=idempotent), "async for")
    assert (result.outcome, result.attempts, len(stub.seen)) == (outcome, attempts, attempts)
    assert isinstance(result.error, httpx.HTTPError) == (outcome != "sent")


@pytest.mark.parametrize("error", [ValueError(), StopIteration()])
def test_any_other_exception_is_final(error: Exception) -> None:
    def fail(_: int) -> None:
        raise error

    [result] = paced([1], fail, idempotent=True)
    assert (result.outcome, result.attempts, result.error) == ("failed", 1, error)


def test_a_classifier_overrules_the_default() -> None:
    answers = iter(["slow down", "fine", "no"])
    verdicts = {"slow down": ("throttled", 0.01), "no": "failed"}
    results = [next(iter(paced([n], lambda _: next(answers), classify=verdicts.get))) for n in "ab"]
    assert [(r.outcome, r.attempts) for r in results] == [("sent", 2), ("failed", 1)]


def test_a_broken_classifier_ends_the_run() -> None:
    with pytest.raises(vez.PacedError, match="'maybe'") as caught:
        list(paced(itertools.count(), str, classify=lambda _: "maybe"))
    assert caught.value.reason == "classify"


@both_loops
def test_slow_calls_hold_up_no_other(style: str) -> None:
    # More than the 32 threads of Python's own pool.
    everyone = threading.Barrier(40, timeout=PATIENCE)
    results = collect(paced(range(40), lambda _: everyone.wait()), style)
    assert [r.outcome for r in results] == ["sent"] * 40


@both_loops
def test_a_slow_source_does_not_block_retries(style: str) -> None:
    retried = threading.Event()
    verdicts = iter(["throttled"])

    def rows() -> Iterator[object]:
        yield "first"
        yield retried.wait(PATIENCE)

    def classify(_: object) -> Any:
        return next(verdicts, None) or retried.set()

    assert [r.item for r in collect(paced(rows(), str, classify=classify), style)] == [
        "first",
        True,
    ]


def test_a_plain_loop_reads_rows_on_its_own_thread() -> None:
    with closing(sqlite3.connect(":memory:")) as database:
        assert [r.value for r in paced(database.execute("select 7"), sum)] == [7]


def test_a_consumer_that_stops_pulling_stops_the_reading() -> None:
    async def main() -> None:
        rows = itertools.count()
        results = aiter(paced(rows, str))
        await anext(results)
        # Meanwhile another run does three times as much as this one may.
        assert len([r async for r in paced(range(450), str)]) == 450
        await results.aclose()
        assert next(rows) < 150

    asyncio.run(main())


def test_a_call_that_times_out_is_unknown() -> None:
    may_return = threading.Event()
    for function in (asyncio.sleep, may_return.wait):
        [result] = paced([PATIENCE], function, timeout=0.05)
        assert (result.outcome, type(result.error)) == ("unknown", TimeoutError)
    [thread] = [t for t in threading.enumerate() if t.name == "vez-paced"]
    may_return.set()
    thread.join()


@both_loops
@pytest.mark.parametrize(("status", "reason"), [(401, "unauthorized"), (500, "down")])
def test_a_halt_loses_no_row(stub: Stub, style: str, status: int, reason: str) -> None:
    stub.replies = [(status, {}, None)]
    rows = itertools.count()
    with httpx.Client() as client, pytest.raises(vez.PacedError) as caught:
        collect(paced(rows, lambda _: client.post(stub.url), give_up_after=0.01), style)
    error, taken = caught.value, next(rows)
    assert (error.reason, error.unfinished, error.taken) == (reason, list(range(taken)), taken)


def test_a_broken_source_is_raised_after_the_rows_that_it_gave() -> None:
    results: list[vez.PacedResult[float, str]] = []
    with pytest.raises(ZeroDivisionError):
        results.extend(paced((1 / n for n in (1, 2, 0)), str))
    assert sorted(r.value for r in results) == ["0.5", "1.0"]


def test_bad_usage() -> None:
    rows = itertools.count()
    with pytest.raises(vez.PacedError, match="fast") as caught:
        list(paced(rows, str, rate="fast"))
    assert (caught.value.reason, next(rows)) == ("usage", 0)
    with pytest.raises(TypeError, match="max_attemps"):
        paced(rows, str, max_attemps=1)
    once = paced([], str)
    assert list(once) == []
    with pytest.raises(RuntimeError, match="second loop"):
        list(once)


def test_the_binary_is_the_option_or_bundled_or_on_the_path(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    def install(path: Path) -> Path:
        path.write_text(f"#!/bin/sh\necho {path.name} >&2\nexit 9\n")
        path.chmod(0o755)
        return path

    def found(**options: Any) -> str:
        with pytest.raises(vez.PacedError, match="crashed") as caught:
            list(vez.paced([1], str, **options))
        return caught.value.detail

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("vez._binary._BUNDLED", tmp_path / "bundled")
    with pytest.raises(FileNotFoundError, match="cargo install"):
        vez.paced([1], str)
    install(tmp_path / "vez")
    assert found() == "vez"
    install(tmp_path / "bundled")
    assert found() == "bundled"
    assert found(binary=install(tmp_path / "given")) == "given"


def test_break_starts_no_further_call() -> None:
    calls: list[int] = []

    async def call(n: int) -> None:
        calls.append(n)
        await asyncio.sleep(PATIENCE if n else 0.02)

    async def main() -> None:
        results = paced(itertools.count(), call)
        async for _ in results:
            break
        started = len(calls)
        await asyncio.wait(asyncio.all_tasks() - {asyncio.current_task()})
        assert (len(calls), len(asyncio.all_tasks())) == (started, 1)

    asyncio.run(main())


def test_cancelling_cancels_the_calls() -> None:
    async def main() -> None:
        called = asyncio.Event()

        async def call(_: int) -> None:
            called.set()
            await asyncio.Event().wait()

        task = asyncio.ensure_future(anext(aiter(paced(itertools.count(), call))))
        await called.wait()
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        assert len(asyncio.all_tasks()) == 1

    asyncio.run(main())


PROGRAM = """
import asyncio, itertools, os, sys, threading, time, vez

style, end = sys.argv[1:]
results = vez.paced(itertools.count(), lambda _: time.sleep(0.05), binary=os.environ["VEZ_BIN"])

def should_break(result):
    if result.index == 0:
        print("running", flush=True)
    return result.index == 0 and end == "break"

async def main():
    async for result in results:
        if should_break(result):
            break

try:
    if style == "for":
        for result in results:
            if should_break(result):
                break
    else:
        asyncio.run(main())
except KeyboardInterrupt:
    pass
try:
    os.waitpid(-1, os.WNOHANG)
except ChildProcessError:
    print("threads:", threading.active_count())
"""


@both_loops
@pytest.mark.parametrize("end", ["break", "Ctrl-C"])
def test_a_program_ends_cleanly(style: str, end: str) -> None:
    # A shell's background job ignores Ctrl-C, and would pass that on.
    setup = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [sys.executable, "-W", "error", "-c", setup + PROGRAM, style, end]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, bufsize=1) as program:
        assert program.stdout and program.stderr
        assert program.stdout.readline() == "running\n"
        if end == "Ctrl-C":
            program.send_signal(signal.SIGINT)
        assert (program.stdout.read(), program.stderr.read()) == ("threads: 1\n", "")
