"""Asks the `vez` binary to describe itself."""

import json
import subprocess
import tempfile
import threading
import urllib.request
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .json_schema import Json

_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Vez:
    """Runs the binary with an empty environment, because its help shows the values of variables."""

    path: Path

    def help(self, command: Iterable[str]) -> str:
        return self._output(*command, "--help")

    def schema(self) -> Json:
        schema: Json = json.loads(self._output("schema"))
        return schema

    def openapi(self) -> Json:
        """Only a running server has the document, so this starts one on a temporary store."""
        with (
            tempfile.TemporaryDirectory() as folder,
            subprocess.Popen(
                ["vez", "serve", "--listen", "127.0.0.1:0"],
                executable=self.path,
                cwd=folder,
                env={},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                encoding="utf-8",
            ) as server,
        ):
            watchdog = threading.Timer(_TIMEOUT_SECONDS, server.kill)
            watchdog.start()
            try:
                url = f"http://{_address_in(server.stderr or [])}/openapi.json"
                without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                with without_proxy.open(url) as reply:
                    document: Json = json.load(reply)
                return document
            finally:
                watchdog.cancel()
                server.kill()

    def _output(self, *arguments: str) -> str:
        return subprocess.check_output(
            ["vez", *arguments],
            executable=self.path,
            env={},
            encoding="utf-8",
            timeout=_TIMEOUT_SECONDS,
        )


def _address_in(log: Iterable[str]) -> str:
    """Reads the log until the server says where it listens."""
    seen = ""
    for line in log:
        if '"message":"listening"' in line:
            return str(json.loads(line)["address"])
        seen += line
    raise SystemExit(f"`vez serve` did not start:\n{seen}")
