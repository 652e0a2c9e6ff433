"""Reads the Python SDK with `ast`, so that its dependencies need not be installed."""

import ast
import inspect
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from textwrap import dedent, indent

from .sdk_model import Declaration, Sdk

_Function = ast.FunctionDef | ast.AsyncFunctionDef

# These say how to use an object: they are shown in its class, and need no docstring.
_PROTOCOLS = {"__init__", "__enter__", "__exit__", "__iter__", "__aiter__", "__anext__"}
# Only the SDK makes these, so their constructors are not shown.
_MADE_BY_THE_SDK = {"Paced", "AsyncResults"}


def read(folder: Path) -> Sdk:
    package = folder / "src" / "vez"
    index = ast.parse((package / "__init__.py").read_text("utf-8"))
    exported = ast.literal_eval(_values(index.body)["__all__"])
    found = [one for file in sorted(package.glob("*.py")) for one in _Module(file).declarations()]
    public = [one for one in found if one.name in exported]
    if missing := set(exported) - {one.name for one in public}:
        raise SystemExit(f"{__file__} cannot find {', '.join(sorted(missing))} in {package}.")
    private = [one for one in found if one.name not in exported]
    doc = ast.get_docstring(index) or ""
    return Sdk("Python", "sdk/python/src", "python", "import vez", doc, public, private)


class _Module:
    def __init__(self, file: Path) -> None:
        self._source = file.read_text("utf-8")
        self._body = ast.parse(self._source).body

    def declarations(self) -> Iterator[Declaration]:
        yield from self._functions("function", self._body)
        for node in self._body:
            if isinstance(node, ast.ClassDef):
                yield self._class(node)
        for name, node, doc in _assignments(self._body):
            if "TypeVar(" not in (code := self._text(node)):
                yield Declaration("type", name, code, doc)

    def _class(self, node: ast.ClassDef) -> Declaration:
        members, fields = [], {}
        for name, member, doc in _assignments(node.body):
            members.append(self._text(member))
            fields[name] = doc
        for method in node.body:
            if not isinstance(method, _Function) or method.name not in _PROTOCOLS:
                continue
            if method.name == "__init__":
                if node.name in _MADE_BY_THE_SDK:
                    continue
                for name, member, doc in _assignments(method.body, "self."):
                    members.append(name + self._annotation(name, member, method))
                    fields[name] = doc
            members.append(f"{self._head(method)} ...")
        body = "\n" + indent("\n".join(members), "    ") if members else " ..."
        code, doc = self._head(node) + body, ast.get_docstring(node) or ""
        methods = list(self._functions("method", node.body))
        return Declaration("class", node.name, code, doc, fields, methods)

    def _annotation(self, name: str, node: ast.stmt, constructor: _Function) -> str:
        """An attribute's own annotation, or else that of the parameter with its name."""
        types = {one.arg: one.annotation for one in constructor.args.args}
        kind = node.annotation if isinstance(node, ast.AnnAssign) else types.get(name)
        if not kind:
            return ""
        text = self._text(kind)
        return ": " + (self._text(_values(self._body)[text]) if text.startswith("_") else text)

    def _functions(self, kind: str, body: list[ast.stmt]) -> Iterator[Declaration]:
        named: dict[str, list[_Function]] = {}
        for node in body:
            if isinstance(node, _Function) and not node.name.startswith("_"):
                named.setdefault(node.name, []).append(node)
        for name, (*overloads, function) in named.items():
            code = "\n".join(f"{self._head(one)} ..." for one in overloads or [function])
            yield Declaration(kind, name, code, ast.get_docstring(function) or "")

    def _head(self, node: _Function | ast.ClassDef) -> str:
        """The decorators and the signature, as they are written, up to the colon."""
        first = min(part.lineno for part in (node, *node.decorator_list))
        *lines, last = self._source.split("\n")[first - 1 : node.body[0].lineno]
        head = dedent("\n".join([*lines, last[: node.body[0].col_offset]])).rstrip()
        return re.sub(r'-> "(.*)":$', r"-> \1:", head)

    def _text(self, node: ast.AST) -> str:
        return ast.get_source_segment(self._source, node) or ""


def _assignments(body: list[ast.stmt], prefix: str = "") -> Iterator[tuple[str, ast.stmt, str]]:
    """Each public name that is assigned, with the docstring that follows it."""
    for node, following in pairwise([*body, ast.Pass()]):
        if found := re.fullmatch(re.escape(prefix) + r"([A-Za-z]\w*)", _target(node)):
            match following:
                case ast.Expr(ast.Constant(str(doc))):
                    yield found[1], node, inspect.cleandoc(doc)
                case _:
                    yield found[1], node, ""


def _values(body: list[ast.stmt]) -> dict[str, ast.expr]:
    return {_target(node): node.value for node in body if isinstance(node, ast.Assign)}


def _target(node: ast.stmt) -> str:
    match node:
        case ast.Assign([target]) | ast.AnnAssign(target):
            return ast.unparse(target)
    return ""
