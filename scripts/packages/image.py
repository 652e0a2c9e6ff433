"""The container image, as a file for `docker load` or `podman load`.

Besides Vez it has only this machine's C library and certificate authorities.
"""

import json
import re
from pathlib import Path

from . import components
from .components import Component
from .process import output, run
from .release import Release, write

CERTIFICATES = Path("/etc/ssl/certs/ca-certificates.crt")
# The Debian packages that files are taken from, with their licences.
SYSTEM_PACKAGES = {
    "libc6": "LGPL-2.1-or-later",
    "libgcc-s1": "GPL-3.0-or-later WITH GCC-exception-3.1",
    "ca-certificates": "MPL-2.0",
}


def make_image(release: Release, folder: Path) -> Path:
    root = folder / "root"
    program = root / "usr/local/bin/vez"
    release.write_binary(program)
    release.write_notices(root / "usr/share/doc/vez")
    add_system_files(program, root)
    (folder / "empty").mkdir()

    # A store of its own leaves the user's images alone.
    store = ["--storage-driver", "vfs", "--root", "images", "--runroot", "state"]
    name, package = f"localhost/vez:{release.version}", folder / f"{release.name}.image.tar"
    recipe = release.source / "deploy/Dockerfile"
    build = [
        "build",
        "--quiet",
        "--isolation",
        "chroot",
        "--build-arg",
        f"VERSION={release.version}",
    ]
    try:
        run(folder, "buildah", *store, *build, "--file", recipe, "--tag", name, ".")
        run(folder, "buildah", *store, "push", "--quiet", name, f"docker-archive:{package}:{name}")
    finally:
        # Without root, only Buildah can delete the files that belong to the image's user.
        run(folder, "buildah", *store, "rmi", "--all")
    return package


def add_system_files(program: Path, root: Path) -> None:
    libraries = [Path(path) for path in re.findall(r"(/\S+) \(0x", output(root, "ldd", program))]
    for library in libraries:
        write(root / library.relative_to("/"), library.read_bytes(), 0o755)
    write(root / CERTIFICATES.relative_to("/"), mozilla_certificates())

    has_libgcc = any(library.name.startswith("libgcc_s") for library in libraries)
    used = [system_package(name) for name in SYSTEM_PACKAGES if has_libgcc or name != "libgcc-s1"]
    for name in (f"usr/share/doc/{package.name}/copyright" for package in used):
        write(root / name, Path("/", name).read_bytes())
    for name in (f"usr/share/common-licenses/{licence}" for licence in ["LGPL-2.1", "MPL-2.0"]):
        write(root / name, Path("/", name).read_bytes())
    listing = root / "usr/share/doc/vez/components.cdx.json"
    document = json.loads(listing.read_bytes())
    document["components"] += map(components.entry, used)
    listing.write_text(json.dumps(document, indent=2))


def mozilla_certificates() -> bytes:
    """Not this machine's own bundle, which may also trust a company's private authority."""
    files = sorted(Path("/usr/share/ca-certificates/mozilla").glob("*.crt"))
    if not files:
        raise ValueError("the image needs the package ca-certificates on this machine")
    return b"\n".join(file.read_bytes() for file in files)


def system_package(name: str) -> Component:
    version = output(Path(), "dpkg-query", "--show", "--showformat=${Version}\n", name).split()[0]
    return Component("deb/debian", name, version, SYSTEM_PACKAGES[name])
