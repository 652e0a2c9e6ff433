"""Lets `pip install` build the wheel with the binary from the repository's root. It needs Rust."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from .process import output
from .release import Release
from .wheel import make_wheel

NO_RUST = (
    "Building Vez needs Rust (https://rustup.rs). Without it, install a built wheel,"
    " or only the SDK: add #subdirectory=sdk/python to the URL."
)


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    if not shutil.which("cargo"):
        sys.exit(NO_RUST)
    source = Path.cwd()
    build = ["--release", "--all-features", "--locked", "--package", "vez"]
    messages = output(source, "cargo", "build", *build, "--message-format=json-render-diagnostics")
    (binary,) = filter(None, (json.loads(line).get("executable") for line in messages.splitlines()))
    with tempfile.TemporaryDirectory() as folder:
        wheel = make_wheel(Release.of(source, Path(binary)), Path(folder))
        shutil.copy(wheel, wheel_directory)
        return wheel.name
