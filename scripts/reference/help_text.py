"""Reads what `--help` prints."""

import re
from dataclasses import dataclass, field


@dataclass
class Row:
    """A command, an argument, an option or a variable."""

    name: str
    lines: list[str]


@dataclass
class Help:
    about: str
    usage: str
    tables: dict[str, list[Row]] = field(default_factory=dict)
    """The rows under each heading, such as "Options"."""
    notes: list[str] = field(default_factory=list)
    """The paragraphs that follow the tables."""


# A row starts within the first six columns. What is indented further continues the last row.
_ROW = re.compile(r" {2,6}(\S.*?)(?: {2,}(.*))?")


def parse(text: str) -> Help:
    about, _, rest = text.partition("Usage: ")
    usage, _, rest = rest.partition("\n\n")
    parsed = Help(about.strip(), "\n".join(line.strip() for line in usage.strip().splitlines()))
    rows: list[Row] = []
    notes = ""
    lines = [line.rstrip() for line in rest.splitlines()]
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if re.fullmatch(r"\S.*:", line) and following.startswith(" "):
            rows = parsed.tables.setdefault(line.removesuffix(":"), [])
        elif not line.startswith(" "):
            notes += f"{line}\n"
        elif row := _ROW.fullmatch(line):
            rows.append(Row(row[1], [row[2]] if row[2] else []))
        else:
            rows[-1].lines.append(line.strip())
    parsed.notes = [note for note in re.split(r"\n{2,}", notes.strip()) if note]
    return parsed
