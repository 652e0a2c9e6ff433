"""Writes Markdown that reads the same on GitHub and in mdBook."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

_CODE = re.compile(r"(`[^`]*`)")
# mdBook would turn the `--` of a flag into a dash, so flags become code. So do variables and URLs.
_BARE_CODE = re.compile(r"((?<![\w-])--[a-z][a-z-]*|\bVEZ_[A-Z_]+|\b[a-z]+://[^\s,]*[^\s,.])")


def inline(text: str) -> str:
    """Makes one line of a doc comment's text. Only its code spans count as Markdown."""
    parts = _CODE.split(" ".join(text.split()))
    parts[::2] = [_BARE_CODE.sub(r"`\1`", part) for part in parts[::2]]
    parts = _CODE.split("".join(parts))
    parts[::2] = [re.sub(r"[\\<*\[\]~]", r"\\\g<0>", part) for part in parts[::2]]
    return "".join(parts)


def sentence(text: str) -> str:
    """As `inline`, with the full stop that help texts and summaries leave out."""
    line = inline(text)
    return line if not line or line.endswith((".", ":", "?")) else f"{line}."


def paragraphs(text: str) -> list[str]:
    """The paragraphs and lists of a doc comment."""
    blocks = []
    for block in filter(None, re.split(r"\n\s*\n", text.strip())):
        items = re.split(r"^ ?- ", block, flags=re.MULTILINE)
        blocks.append(sentence(block) if items[0] else bullets(map(sentence, items[1:])))
    return blocks


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Leaves out a column that is empty in every row."""
    columns = [index for index in range(len(headings)) if any(row[index] for row in rows)]

    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cells[index].replace("|", r"\|") for index in columns) + " |"

    return "\n".join([line(headings), "|---" * len(columns) + "|", *map(line, rows)])


def code_list(names: Iterable[object], conjunction: str) -> str:
    return series([f"`{name}`" for name in names], conjunction)


def series(items: Sequence[str], conjunction: str) -> str:
    """Such as "a, b or c"."""
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading).replace(" ", "-").lower()


def link(heading: str, text: str = "") -> str:
    """A link to a heading on the same page."""
    return f"[{text or heading}](#{anchor(heading)})"


def document(title: str, source: str, blocks: Iterable[str]) -> str:
    """A whole page, which says that it is generated. Fails unless every link in it is sound."""
    notice = (
        f"This page is generated from {source} by `scripts/make-reference`. "
        "To change it, edit the doc comments in the code."
    )
    text = "\n\n".join(filter(None, [f"# {title}", notice, *blocks])) + "\n"
    anchors = Counter(map(anchor, re.findall(r"^#+ (.*)", text, flags=re.MULTILINE)))
    if repeated := [name for name, count in anchors.items() if count > 1]:
        raise SystemExit(f"{title}: several headings have the anchor {', '.join(repeated)}.")
    if missing := set(re.findall(r"\]\(#([^)]*)\)", text)) - set(anchors):
        raise SystemExit(f"{title}: no heading has the anchor {', '.join(sorted(missing))}.")
    return text
