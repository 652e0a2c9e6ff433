"""The binary by itself, with the files for systemd and proxies."""

import shutil
import tarfile
from pathlib import Path

from .release import Release


def make_archive(release: Release, folder: Path) -> Path:
    root = folder / release.name
    release.write_binary(root / "vez")
    release.write_notices(root)
    # A working tree may have Compose's .env, with its keys.
    shutil.copytree(release.source / "deploy", root / "deploy", ignore=shutil.ignore_patterns(".*"))
    package = folder / f"{release.name}.tar.gz"
    with tarfile.open(package, "w:gz", compresslevel=6) as archive:
        archive.add(root, release.name, filter=owned_by_root)
    return package


def owned_by_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    """Otherwise root would unpack a program that some other user can replace."""
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "root", "root"
    return entry
