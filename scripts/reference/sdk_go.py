"""Reads the Go SDK from the output of `go doc -all`.

Versions of Go wrap the comments differently, which does not matter since the page unwraps them.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path
from textwrap import dedent

from .sdk_model import Declaration, Sdk

# A declaration's code is indented with tabs, and its comment follows, indented with spaces.
_DECLARATION = re.compile(r"^((?:func|type|var|const) .*(?:\n+[\t)}].*)*)((?:\n+    .*)*)", re.M)
_NAME = re.compile(r"(\w+) (?:\(\w+ \*?(\w+)[^)]*\) )?(\w*)")
_FIELD = re.compile(r"((?:\t//.*\n)*)\t(\w+) ")
_WORD = re.compile(r'`[^`]*`|"[^" ]*"|\*?[A-Za-z]\w*(?:\.[A-Za-z]\w*)*(?:\[\w\])?')


def read(folder: Path) -> Sdk:
    if not shutil.which("go"):
        raise SystemExit("The Go SDK's page needs Go. Run `scripts/install-tools system`.")
    env = {**os.environ, "GOFLAGS": "", "GOWORK": "off"}
    text = subprocess.check_output(["go", "doc", "-all"], cwd=folder, env=env, encoding="utf-8")
    clause, _, text = text.partition("\n")
    doc, rest = re.split(r"(?m)^[A-Z]+$", text, maxsplit=1)
    found: dict[str, Declaration] = {}
    for code, comment in _DECLARATION.findall(rest):
        _add(found, code, dedent(comment))
    _mark_code([part for one in found.values() for part in (one, *one.methods)])
    return Sdk("Go", "sdk/go", "go", clause.partition("// ")[2], doc, [*found.values()])


def _add(found: dict[str, Declaration], code: str, doc: str) -> None:
    """Puts a method, or a group of constants, with its type, which `go doc` prints first."""
    kind, receiver, name = _NAME.findall(code)[0]
    if receiver:
        found[receiver].methods.append(Declaration(kind, name, code, doc))
    elif kind == "func":
        found[name] = Declaration(kind, name, code, doc)
    elif name:
        found[name] = Declaration(kind, name, _without_comments(code), doc, _fields(code))
    else:
        constants = _without_comments(code)
        owner = found[constants.partition("=")[0].split()[-1]]
        owner.code += f"\n\n{constants}"
        owner.doc += doc
        owner.fields |= _fields(code)


def _fields(code: str) -> dict[str, str]:
    """Turns "Late says whether…" into "Says whether…", since the name stands beside it."""
    fields = {}
    for comment, name in _FIELD.findall(code):
        doc = re.sub(r"(?m)^\t// ?", "", comment).removeprefix(f"{name} ").removeprefix("is ")
        fields[name] = doc[:1].upper() + doc[1:]
    return fields


def _without_comments(code: str) -> str:
    bare = re.sub(r"\n+\t//.*", "", code).replace("{\n}", "{\n// Has unexported fields.\n}")
    return subprocess.check_output(["gofmt"], input=bare, encoding="utf-8").strip()


def _mark_code(declarations: list[Declaration]) -> None:
    """Go's comments have no code font. This gives it to the package's names, strings and types."""
    names = {name for one in declarations for name in (one.name, *one.fields)}

    def mark(word: re.Match[str]) -> str:
        is_code = word[0] in names or re.search(r'["*._`]|[a-z][A-Z][a-z]', word[0])
        return f"`{word[0].strip('`')}`" if is_code else word[0]

    for one in declarations:
        one.doc = _WORD.sub(mark, one.doc)
        one.fields = {name: _WORD.sub(mark, doc) for name, doc in one.fields.items()}
