"""The `vez pace` process, and the JSON lines that go to it and come from it."""

import asyncio
import json
import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

# As much as a pipe holds.
_READ_BYTES = 65536
# Enough for a usage error.
_KEPT_LOG_BYTES = 4096


class Pacer:
    """Never blocks the loop on a pipe. Unlike asyncio's processes, it closes with no `await`."""

    def __init__(self, command: Sequence[str]) -> None:
        self._loop = asyncio.get_running_loop()
        pipe = subprocess.PIPE
        # In its own session, a terminal's Ctrl-C reaches only this program.
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._pipes = (self._process.stdin, self._process.stdout, self._process.stderr)
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in self._pipes)
        self._unwritten = bytearray()
        self._partial_line = b""
        self._lines: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._log = b""
        self._open_outputs = 2
        self._is_closed = False
        os.set_blocking(self._stdin, False)
        for output in (self._stdout, self._stderr):
            self._loop.add_reader(output, self._read, output)

    @property
    def log(self) -> str:
        """The end of its standard error."""
        return self._log.decode(errors="replace").strip()

    def tell(self, message: dict[str, Any]) -> None:
        if self._is_closed:
            return
        is_waiting = bool(self._unwritten)
        self._unwritten += json.dumps(message, ensure_ascii=False).encode(errors="replace") + b"\n"
        if not is_waiting:
            self._write()

    async def hear(self) -> dict[str, Any] | None:
        """The next message, or None once the process has ended or was killed."""
        line = await self._lines.get()
        return None if line is None else dict(json.loads(line))

    def kill(self) -> None:
        """Safe from any thread. The process keeps nothing that needs saving."""
        self._process.kill()
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._lines.put_nowait, None)

    def close(self) -> int:
        """Ends the process, and returns its exit status."""
        if not self._is_closed:
            self._is_closed = True
            self._loop.remove_writer(self._stdin)
            self._loop.remove_reader(self._stdout)
            self._loop.remove_reader(self._stderr)
            self._process.kill()
            for pipe in self._pipes:
                pipe.close()
        return self._process.wait()

    def _write(self) -> None:
        try:
            del self._unwritten[: os.write(self._stdin, self._unwritten)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unwritten.clear()  # The exit status says why.
        if self._unwritten:
            self._loop.add_writer(self._stdin, self._write)
        else:
            self._loop.remove_writer(self._stdin)

    def _read(self, output: int) -> None:
        data = os.read(output, _READ_BYTES)
        if not data:
            self._loop.remove_reader(output)
            self._open_outputs -= 1
            if not self._open_outputs:
                self._lines.put_nowait(None)
        elif output == self._stderr:
            self._log = (self._log + data)[-_KEPT_LOG_BYTES:]
        else:
            *lines, self._partial_line = (self._partial_line + data).split(b"\n")
            for line in lines:
                self._lines.put_nowait(line)
