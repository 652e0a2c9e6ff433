"""Paced sending, through the `vez send` command."""

import json
import os
import subprocess
from collections import deque
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from threading import Thread
from typing import IO, Any, Literal

from ._binary import find_binary
from ._errors import SendError
from ._models import parse

# How long the command gets to obey each signal.
_GRACE = 2.0
# Enough for the closing summary.
_KEPT_LOG_LINES = 20


@dataclass(frozen=True, kw_only=True)
class SendResult:
    """Says how one item of `send` ended."""

    line: int
    """The item's position in the input, from 1."""
    outcome: Literal["sent", "failed", "unknown"]
    """It is `sent`, `failed`, or `unknown` if the item may have arrived."""
    attempts: int
    """The number of its tries in this run, throttled ones included."""
    id: Any = None
    """The item's own `id`, if it is an object that has one."""
    status: int | None = None
    """The HTTP status of the reply to its last try, if there was a reply."""
    body: str | None = None
    """The body of that reply."""
    error: str | None = None
    """Why the item is not `sent`."""


def send(
    items: Iterable[object],
    url: str | None = None,
    *,
    headers: Mapping[str, str] | None = None,
    rate: str | None = None,
    args: Sequence[str] = (),
    binary: str | os.PathLike[str] | None = None,
) -> Generator[SendResult, None, None]:
    """POSTs each item as JSON, as fast as the receiver allows.

    It runs the command `vez send`, and needs no server. It yields each result as it ends. Nothing
    starts until you loop over it.

    - `items` is any iterable. It is read on another thread.
    - `url` is where each item goes.
    - `headers` reach the command through its environment, so they may be secret. Other users of the
      machine can see `url` and `args` in `ps`.
    - `rate` is a ceiling, such as `"100/s"`. The default is none.
    - `args` has any other options of `vez send`.
    - `binary` is the path of the `vez` command. The default is the one in this package, if it has
      one, or else `vez` on the `PATH`. If there is none, it raises `FileNotFoundError`.

    After the last result, it raises `SendError` unless every item was sent. Leaving the loop ends
    the command. If you keep the generator in a variable, close it too.

    If `items` raises, or an item is not JSON, the command ends and the loop raises that error.
    """
    lines = [f"{name}: {value}" for name, value in (headers or {}).items()]
    if any("\n" in line or "\r" in line for line in lines):
        raise ValueError("a header has a line break")
    options = [f"--{name}={value}" for name, value in (("url", url), ("rate", rate)) if value]
    # Other users can see a command's arguments, but not its environment.
    env = {**os.environ, "VEZ_HEADER": "\n".join(lines)}
    pipe = subprocess.PIPE
    command = [find_binary(binary), "send", "-", "--format=lines", *options, *args]
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=env)
    assert process.stdin and process.stdout and process.stderr

    # A thread for each pipe, so that a full one cannot block the others.
    log: deque[bytes] = deque(maxlen=_KEPT_LOG_LINES)
    faults: list[BaseException] = []
    logger = Thread(target=log.extend, args=(process.stderr,), daemon=True)
    logger.start()
    Thread(target=_feed, args=(process, process.stdin, items, faults), daemon=True).start()
    try:
        for line in process.stdout:
            if line.endswith(b"\n"):  # A kill can cut the last one short.
                yield parse(SendResult, json.loads(line))
        process.wait()
    finally:
        process.stdout.close()
        _stop(process)
        logger.join()
        process.stderr.close()
    if faults:
        raise faults[0]
    if process.returncode:
        raise SendError(process.returncode, b"".join(log).decode(errors="replace").strip())


def _feed(
    process: subprocess.Popen[bytes],
    pipe: IO[bytes],
    items: Iterable[object],
    faults: list[BaseException],
) -> None:
    try:
        for item in items:
            line = json.dumps(item, separators=(",", ":"), allow_nan=False)
            try:
                pipe.write(f"{line}\n".encode())
                pipe.flush()
            except BrokenPipeError:
                return  # The exit status says why.
    except BaseException as fault:
        faults.append(fault)
        # Closing the pipe first would pass off a part of the batch as the whole.
        _stop(process)
    finally:
        with suppress(BrokenPipeError):
            pipe.close()


def _stop(process: subprocess.Popen[bytes]) -> None:
    # The first signal waits for the requests in flight, and the second gives them up.
    for signal in (process.terminate, process.terminate, process.kill):
        signal()
        with suppress(subprocess.TimeoutExpired):
            process.wait(_GRACE)
            return
