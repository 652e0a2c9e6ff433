"""Writes an SDK's declarations as a page of Markdown."""

import re
from collections.abc import Iterator

from .sdk_model import Declaration, Sdk

_PRIVATE = "Other names in signatures"
# A wider line of code needs scrolling on the site.
_CODE_WIDTH = 100


def render(sdk: Sdk, sections: dict[str, list[Declaration]]) -> str:
    if mentioned := sdk.mentioned():
        sections = {**sections, _PRIVATE: mentioned}
    anchors = {one.name: _anchor(_title(one)) for section in sections.values() for one in section}
    blocks = [
        f"# The {sdk.language} SDK",
        f"This page is generated from the code and comments in `{sdk.source}` by "
        "`scripts/make-reference`. Do not edit it.\n"
        "To install the SDK and see examples, read [the guide to the SDKs](../develop/sdks.md).",
        _prose(sdk.doc, anchors),
        f"```{sdk.fence}\n{sdk.usage}\n```",
        "\n".join(
            f"- {title}: " + ", ".join(f"[`{one.name}`](#{anchors[one.name]})" for one in section)
            for title, section in sections.items()
            if title != _PRIVATE
        ),
    ]
    # In Go, `Hold` may be a field or a type, so it gets no link.
    fields = {name for one in sdk.public for name in one.fields}
    for title, section in sections.items():
        blocks.append(f"## {title}")
        if title == _PRIVATE:
            blocks.append("The signatures above use these names. The package does not export them.")
        for one in section:
            others = {name: anchors[name] for name in anchors.keys() - fields - {one.name}}
            blocks += [f"### {_title(one)}", *_body(one, sdk.fence, others)]
            for method in one.methods:
                blocks += [f"#### `{one.name}.{method.name}`", *_body(method, sdk.fence, others)]
    return "\n\n".join(blocks) + "\n"


def _title(one: Declaration) -> str:
    # The kind keeps the anchors of `paced` and `Paced` apart.
    return f"{one.kind} `{one.name}`"


def _anchor(title: str) -> str:
    return title.lower().replace("`", "").replace(" ", "-")


def _body(one: Declaration, fence: str, anchors: dict[str, str]) -> Iterator[str]:
    code = "\n".join(
        _fold(line, "\t" if fence == "go" else "    ") for line in one.code.split("\n")
    )
    yield f"```{fence}\n{code}\n```"
    yield _prose(one.doc, anchors)
    if one.fields:
        yield "| Name | Meaning |\n|---|---|\n" + "\n".join(
            f"| `{name}` | " + _prose(doc, anchors).replace("\n", " ").replace("|", r"\|") + " |"
            for name, doc in one.fields.items()
        )


def _prose(doc: str, anchors: dict[str, str]) -> str:
    """Puts each paragraph and list item on one line, and links the names of other declarations."""

    def link(span: re.Match[str]) -> str:
        return f"[{span[0]}](#{anchors[span[1]]})" if span[1] in anchors else span[0]

    paragraphs = re.split(r"\n\s*\n", doc.strip())
    text = "\n\n".join(
        "\n".join(" ".join(item.split()) for item in re.split(r"\n(?= *- )", paragraph))
        for paragraph in paragraphs
    )
    return re.sub(r"`([^`]+)`", link, text)


def _fold(line: str, step: str) -> str:
    """Gives each parameter of a long signature a line of its own."""
    start = re.search(r"[\w>\]]\(|= \(", line)
    if len(line) <= _CODE_WIDTH or not start:
        return line
    parameters, depth, begin = [], 0, start.end()
    # The arrows come first, so that they do not count as brackets.
    for mark in re.compile(r"=>|<-|[][(){}<>,]").finditer(line, begin):
        depth += (mark[0] in "([{<") - (mark[0] in ")]}>")
        if depth < 0 or (depth == 0 and mark[0] == ","):
            parameters.append(line[begin : mark.start()].strip())
            begin = mark.end()
        if depth < 0:
            break
    margin = line.removesuffix(line.lstrip())
    # In Go, parameters that share a type stay together, as in `sale, item string`.
    text = "".join(f"{one},\n" if " " in one else f"{one}, " for one in parameters)
    rows = [margin + step + row for row in text.splitlines()]
    return "\n".join([line[: start.end()], *rows, margin + line[begin - 1 :]])
