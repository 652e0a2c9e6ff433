import itertools
import os
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from conftest import Stub

import vez

send = partial(vez.send, binary=os.environ["VEZ_BIN"])


def test_a_batch_larger_than_the_pipes(stub: Stub) -> None:
    stub.replies = [(200, {}, "x" * 2000)]
    items = ({"id": n, "text": "ã\n" * 1000} for n in range(300))
    results = list(send(items, stub.url, rate="1000/s", args=["--concurrency", "4"]))
    assert sorted((r.id, r.line, r.outcome) for r in results) == [
        (n, n + 1, "sent") for n in range(300)
    ]


def test_stopping_early_ends_a_command_that_showed_no_secret(stub: Stub, tmp_path: Path) -> None:
    stub.replies = [(200, {}, None)]
    spy = tmp_path / "vez"
    spy.write_text('#!/bin/sh\necho $$ "$@" > "$0.txt"\nexec "$VEZ_BIN" "$@"\n')
    spy.chmod(0o755)
    headers = {"Authorization": "Bearer hush"}
    with closing(send(itertools.count(), stub.url, headers=headers, binary=spy)) as results:
        assert next(results).outcome == "sent"
    pid, *args = (tmp_path / "vez.txt").read_text().split()
    assert args == ["send", "-", "--format=lines", f"--url={stub.url}"]
    assert stub.seen[0][1]["Authorization"] == "Bearer hush"
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid), 0)


@pytest.mark.parametrize(
    ("status", "rate", "reason", "outcomes"),
    [(400, "100/s", "failed", 9), (200, "fast", "usage", 0), (401, "100/s", "stopped", 0)],
)
def test_exit_statuses(stub: Stub, status: int, rate: str, reason: str, outcomes: int) -> None:
    stub.replies = [(status, {}, None)]
    results: list[vez.SendResult] = []
    with pytest.raises(vez.SendError) as caught:
        results.extend(send(range(9), stub.url, rate=rate))
    assert (caught.value.reason, [r.outcome for r in results]) == (reason, ["failed"] * outcomes)
    assert caught.value.detail


def test_a_broken_source_is_not_taken_for_a_whole_batch(stub: Stub, tmp_path: Path) -> None:
    def items() -> Iterator[int]:
        yield 1
        raise LookupError

    with pytest.raises(LookupError):
        list(send(items(), stub.url, args=["--state", str(tmp_path / "state")]))
    assert stub.seen == []


def test_a_header_cannot_add_another(stub: Stub) -> None:
    with pytest.raises(ValueError, match="line break"):
        list(send([1], stub.url, headers={"A": "b\nC: d"}))
