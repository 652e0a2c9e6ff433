"""Other people's code in the binary: a list in CycloneDX, and the texts of its licences."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from .process import output

LICENCE_FILE = re.compile(r"(LICEN[CS]E|COPYING|COPYRIGHT|NOTICE|UNLICENSE)", re.IGNORECASE)
FEATURES = ["--all-features", "--locked"]


@dataclass(frozen=True)
class Component:
    kind: str
    """Its type in a package URL."""
    name: str
    version: str
    licence: str
    """An SPDX expression."""
    folder: Path | None = None
    """Where its licence files are."""


def in_binary(source: Path) -> list[Component]:
    """For this machine's system. A crate that bundles a C library stands for that too."""
    rustc = dict(re.findall(r"(\w+): (\S+)", output(source, "rustc", "--version", "--verbose")))
    tree = ["--package", "vez", "--edges", "normal,no-proc-macro", "--prefix", "none"]
    linked = set(
        re.findall(r"(?m)^(\S+) v(\S+)", output(source, "cargo", "tree", *FEATURES, *tree))
    )
    metadata = ["--format-version", "1", "--filter-platform", rustc["host"]]
    crates = [
        Component(
            "cargo",
            crate["name"],
            crate["version"],
            crate["license"].replace("/", " OR "),
            Path(crate["manifest_path"]).parent,
        )
        for crate in json.loads(output(source, "cargo", "metadata", *FEATURES, *metadata))[
            "packages"
        ]
        if crate["source"] and (crate["name"], crate["version"]) in linked
    ]
    standard_library = Component("generic", "rust-std", rustc["release"], "MIT OR Apache-2.0")
    return [*crates, standard_library, *map(vendored, (source / "web/dashboard/vendor").iterdir())]


def vendored(folder: Path) -> Component:
    header = (folder / "index.js").read_text()
    found = re.search(
        r"(?s)The npm package (\S+) ([\d.]+),.*?SPDX-License-Identifier: ([^\n]+)", header
    )
    if not found:
        raise ValueError(f"{folder}/index.js must begin with its package, version and licence")
    return Component("npm", found[1], found[2], found[3], folder)


def entry(part: Component) -> dict[str, object]:
    return {
        "type": "library",
        "name": part.name,
        "version": part.version,
        "purl": f"pkg:{part.kind}/{part.name}@{quote(part.version)}",
        "licenses": [{"expression": part.licence}],
    }


def cyclone_dx(version: str, components: list[Component]) -> bytes:
    document = {
        "bomFormat": "CycloneDX",
        "specVersion": "1.5",
        "version": 1,
        "metadata": {"component": {"type": "application", "name": "vez", "version": version}},
        "components": [entry(part) for part in components],
    }
    return json.dumps(document, indent=2).encode() + b"\n"


def licence_texts(components: list[Component]) -> bytes:
    """Each text stands once, after the names of the components that have it."""
    owners: dict[bytes, dict[str, None]] = defaultdict(dict)
    for part in components:
        files = sorted(part.folder.rglob("*")) if part.folder else []
        texts = [
            file.read_bytes().strip()
            for file in files
            if LICENCE_FILE.match(file.name) and file.is_file() and file.suffix != ".rs"
        ]
        for text in texts or [
            f"It comes with no licence file. Its licence is {part.licence}.".encode()
        ]:
            owners[text][f"{part.name} {part.version}"] = None
    rule = b"=" * 78
    sections = [
        b"\n".join([rule, *(name.encode() for name in names), rule, b"", text, b""])
        for text, names in owners.items()
    ]
    return b"\n".join([b"The vez binary contains these components.\n", *sections])
