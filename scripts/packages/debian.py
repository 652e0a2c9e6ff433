"""The .deb, with the systemd unit. Its own files are in deploy/debian."""

from pathlib import Path
from string import Template

from .process import run
from .release import LICENCES, Release, write

ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


def make_deb(release: Release, folder: Path) -> Path:
    root, deploy = folder / "root", release.source / "deploy"
    release.write_binary(root / "usr/bin/vez")
    release.write_notices(root / "usr/share/doc/vez")
    licences = b"\n".join(release.notices[name] for name in LICENCES)
    write(
        root / "usr/share/doc/vez/copyright",
        b"Under either licence, at your option.\n\n" + licences,
    )
    write(root / "lib/systemd/system/vez.service", (deploy / "vez.service").read_bytes())
    write(root / "etc/vez/vez.yaml", (deploy / "debian/vez.yaml").read_bytes())

    architecture = ARCHITECTURES[release.system.cpu]
    control = Template((deploy / "debian/control").read_text()).substitute(
        version=release.version,
        architecture=architecture,
        glibc=release.system.glibc,
        kib=len(release.binary) // 1024,
    )
    write(root / "DEBIAN/control", control.encode())
    write(root / "DEBIAN/conffiles", b"/etc/vez/vez.yaml\n")
    for script in ["postinst", "prerm"]:
        write(root / "DEBIAN" / script, (deploy / "debian" / script).read_bytes(), 0o755)

    package = folder / f"vez_{release.version}_{architecture}.deb"
    # Ubuntu's default is zstd, which Debian 11 cannot unpack.
    run(folder, "dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build", root, package)
    return package
