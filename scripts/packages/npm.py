"""The Node.js SDK with the binary, and a `vez` command for npx."""

import json
from pathlib import Path

from .process import run
from .release import Release

NPM_NAMES = {"linux": "linux", "macos": "darwin", "x86_64": "x64", "aarch64": "arm64"}


def make_npm_package(release: Release, folder: Path) -> Path:
    source = release.copy_sdk("node", folder)
    run(source, "npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--prefer-offline")
    run(source, "npm", "run", "build")
    release.write_binary(source / "bin/vez")
    release.write_notices(source)

    os, cpu = NPM_NAMES[release.system.os], NPM_NAMES[release.system.cpu]
    manifest = json.loads((source / "package.json").read_text())
    del manifest["scripts"], manifest["devDependencies"]
    manifest["files"] += ["bin", *release.notices]
    manifest |= {"bin": {"vez": "bin/vez"}, "os": [os], "cpu": [cpu]}
    if release.system.glibc:
        manifest["libc"] = ["glibc"]
    (source / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")

    run(source, "npm", "pack", "--loglevel=warn")
    (packed,) = source.glob("*.tgz")
    return packed.rename(folder / f"{packed.stem}-{os}-{cpu}.tgz")
