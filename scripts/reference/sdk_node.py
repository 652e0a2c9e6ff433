"""Reads the Node SDK from the declaration files that `tsc` writes."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent, indent

from .sdk_model import Declaration, Sdk

_COMMENT = re.compile(r"/\*\*(.*?)\*/\s*", re.DOTALL)
# `tsc` indents whatever continues a statement, except for the brace that closes it.
_STATEMENT = re.compile(r"^(?:/\*\*(.*?)\*/\n)?([\w#\[][^\n]*(?:\n[ }][^\n]*)*)", re.M | re.DOTALL)
_DECLARATION = re.compile(
    r"(?:export )?(?:declare )?((class|interface|type|function|const) (\w+).*)", re.DOTALL
)


def read(folder: Path) -> Sdk:
    files = _declaration_files(folder)
    ((doc, _), *_) = _statements(files["index"])
    exports = re.findall(r'^export (?:type )?(\*|\{.*\}) from "\./(.*)\.js"', files["index"], re.M)
    public: list[Declaration] = []
    private: list[Declaration] = []
    for file, text in sorted(files.items()):
        listed = re.findall(
            r"\w+|\*", " ".join(names for names, source in exports if source == file)
        )
        for comment, code in _statements(text):
            if one := _declaration(comment, code):
                is_public = one.name in listed or ("*" in listed and code.startswith("export "))
                (public if is_public else private).append(one)
    usage = 'import { Client, paced } from "vez-sdk";'
    return Sdk("Node", "sdk/node/src", "ts", usage, doc, public, private)


def _declaration_files(folder: Path) -> dict[str, str]:
    tsc = folder.parents[1] / "e2e" / "node_modules" / ".bin" / "tsc"
    if not tsc.exists():
        raise SystemExit("The Node SDK's page needs tsc. Run `scripts/install-tools node`.")
    with TemporaryDirectory() as out:
        # With no type check, the SDK's own node_modules need not be installed.
        options = ["--emitDeclarationOnly", "--noCheck", "--types", "", "--outDir", out]
        subprocess.run([str(tsc), "--project", str(folder), *options], check=True)
        return {
            file.relative_to(out).as_posix().removesuffix(".d.ts"): file.read_text("utf-8")
            for file in Path(out).rglob("*.d.ts")
        }


def _statements(text: str) -> Iterator[tuple[str, str]]:
    """Each statement that is not indented, after the text of its doc comment."""
    for comment, code in _STATEMENT.findall(text):
        yield re.sub(r"(?m)^ *\* ?", "", comment).strip(), code


def _declaration(doc: str, statement: str) -> Declaration | None:
    if not (found := _DECLARATION.match(statement)):
        return None
    code, kind, name = found.groups()
    if kind not in ("class", "interface"):
        return Declaration(kind, name, _one_line(code), doc)

    head, *lines, _ = code.split("\n")
    # The comments of a constructor's parameters repeat those of its fields.
    body = re.sub(
        r"constructor\([^()]*\n.*?\);$",
        lambda m: _one_line(m[0]),
        dedent("\n".join(lines)),
        flags=re.M | re.DOTALL,
    )
    members, fields, methods = [], {}, []
    for comment, member in _statements(body):
        member = _one_line(member)
        if method := re.match(r"(?!constructor\b)(\w+)[(<]", member):
            methods.append(Declaration("method", method[1], member, comment))
        elif member != "#private;":
            members.append(member)
            if field := re.match(r"(?:readonly )?(\w+)\??:", member):
                fields[field[1]] = comment
    code = "\n".join([head, indent("\n".join(members), "    "), "}"])
    return Declaration(kind, name, code, doc, fields, methods)


def _one_line(code: str) -> str:
    return " ".join(_COMMENT.sub("", code).split()).replace("; }", " }").replace("( ", "(")
