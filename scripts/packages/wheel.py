"""The Python SDK with the binary, and a `vez` command for pipx and uvx."""

import base64
import hashlib
import stat
import sys
import zipfile
from pathlib import Path

from .process import run
from .release import Release

PROGRAM = "vez/bin/vez"


def make_wheel(release: Release, folder: Path) -> Path:
    """Builds the SDK's plain wheel, and writes it again with more files and this system's tag."""
    source = release.copy_sdk("python", folder)
    run(folder, sys.executable, "-m", "flit_core.wheel", "--outdir", folder, source)
    (plain,) = folder.glob("*.whl")
    with zipfile.ZipFile(plain) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}

    name, version, *_ = plain.name.split("-")
    info, tag = f"{name}-{version}.dist-info", f"py3-none-{release.system.wheel_tag}"
    files = {PROGRAM: release.binary, **files}
    files |= {f"{info}/licenses/{file}": text for file, text in release.notices.items()}
    files[f"{info}/entry_points.txt"] = lines("[console_scripts]", "vez = vez._binary:run_bundled")
    files[f"{info}/WHEEL"] = lines(
        "Wheel-Version: 1.0", "Generator: vez", "Root-Is-Purelib: false", f"Tag: {tag}"
    )
    del files[f"{info}/RECORD"]
    rows = [f"{path},sha256={digest(data)},{len(data)}" for path, data in files.items()]
    files[f"{info}/RECORD"] = lines(*rows, f"{info}/RECORD,,")

    wheel = folder / f"{name}-{version}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for path, data in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (stat.S_IFREG | (0o755 if path == PROGRAM else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel


def lines(*texts: str) -> bytes:
    return "".join(f"{text}\n" for text in texts).encode()


def digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
