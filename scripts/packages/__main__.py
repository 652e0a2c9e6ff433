"""Makes, for one system: an archive of the binary, a Python wheel and an npm package that carry it
with their SDKs, and on Linux a .deb and a container image. Each has the licences and the list of
components, and SHA256SUMS has their checksums.
"""

import argparse
import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from . import build
from .archive import make_archive
from .debian import make_deb
from .image import make_image
from .npm import make_npm_package
from .process import run
from .release import Release
from .wheel import make_wheel

ROOT = Path(__file__).resolve().parents[2]
SUMS = "SHA256SUMS"


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/package", description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("commit", nargs="?", default="HEAD", help="default: HEAD")
    choice.add_argument(
        "--binary", type=Path, help="build nothing: pack this binary with the working tree's files"
    )
    parser.add_argument("--out", type=Path, default=ROOT / "target/packages", help="a folder")
    args = parser.parse_args()
    try:
        source = ROOT if args.binary else build.check_out(ROOT, args.commit)
        binary = args.binary or build.portable_binary(source, ROOT / "target")
        with tempfile.TemporaryDirectory() as work:
            stripped = Path(shutil.copy(binary, Path(work) / "vez"))
            run(ROOT, "strip", stripped)
            pack(Release.of(source, stripped), args.out.resolve())
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"The packages were not made: {error}")


def pack(release: Release, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    if (out / SUMS).exists():
        for line in (out / SUMS).read_text().splitlines():
            (out / Path(line.split()[-1]).name).unlink(missing_ok=True)
    makers = [make_archive, make_wheel, make_npm_package]
    if release.system.os == "linux":
        makers += [make_deb, make_image]
    made = [out / f"{release.name}.cdx.json"]
    made[0].write_bytes(release.notices["components.cdx.json"])
    for make in makers:
        with tempfile.TemporaryDirectory() as folder:
            made.append(Path(shutil.copy(make(release, Path(folder)), out)))
    sums = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in made]
    (out / SUMS).write_text("".join(sums))
    print(*made, out / SUMS, sep="\n")


main()
