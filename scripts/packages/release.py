"""What every package is made from."""

import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path

from . import components
from .system import System, system_of

LICENCES = ["LICENSE-MIT", "LICENSE-APACHE"]
BUILD_OUTPUT = shutil.ignore_patterns("node_modules", "dist", "bin", "__pycache__", ".*_cache")


@dataclass(frozen=True)
class Release:
    source: Path
    binary: bytes
    version: str
    system: System
    notices: dict[str, bytes]
    """By file name: the licences and the list of components, which go into every package."""

    @staticmethod
    def of(source: Path, binary: Path) -> "Release":
        manifest = tomllib.loads((source / "Cargo.toml").read_text())
        version, content = manifest["workspace"]["package"]["version"], binary.read_bytes()
        system, parts = system_of(content), components.in_binary(source)
        notices = {name: (source / name).read_bytes() for name in LICENCES}
        notices["THIRD-PARTY-LICENSES"] = components.licence_texts(parts)
        notices["components.cdx.json"] = components.cyclone_dx(version, parts)
        return Release(source, content, version, system, notices)

    @property
    def name(self) -> str:
        return f"vez-{self.version}-{self.system.os}-{self.system.cpu}"

    def copy_sdk(self, language: str, folder: Path) -> Path:
        return shutil.copytree(self.source / "sdk" / language, folder / "sdk", ignore=BUILD_OUTPUT)

    def write_binary(self, path: Path) -> None:
        write(path, self.binary, 0o755)

    def write_notices(self, folder: Path) -> None:
        for name, content in self.notices.items():
            write(folder / name, content)


def write(path: Path, content: bytes, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    path.chmod(mode)
