"""commands.md, from the help of `vez` and of each of its commands."""

import re
from collections.abc import Iterator

from . import markdown as md
from .binary import Vez
from .help_text import Help, Row, parse

_INTRO = """\
A flag wins over its variable. Times and rates are written \
[as in the settings](settings.md#kinds-of-value). Every command takes `--help`, and \
`vez --version` prints the version."""

_BUILT_IN = {"help", "-h, --help", "-V, --version"}
_NAME_COLUMNS = {"Arguments": "Argument", "Environment": "Variable", "Options": "Option"}


def page(vez: Vez) -> str:
    top = parse(vez.help([]))
    commands = dict(_commands_in(vez, [], top))
    index = [[md.link(f"`{name}`"), md.sentence(one.about)] for name, one in commands.items()]
    return md.document(
        "Commands",
        "each command's `--help`",
        [
            _INTRO,
            *map(md.sentence, top.notes),
            md.table(["Command", "What it does"], index),
            *(block for name, one in commands.items() for block in _section(name, one)),
        ],
    )


def _commands_in(vez: Vez, words: list[str], parent: Help) -> Iterator[tuple[str, Help]]:
    """Each command that can be run, such as `vez waitlist import`, with its help."""
    if "Commands" not in parent.tables:
        yield " ".join(["vez", *words]), parent
    for row in parent.tables.get("Commands", []):
        if row.name not in _BUILT_IN:
            command = [*words, row.name]
            yield from _commands_in(vez, command, parse(vez.help(command)))


def _section(name: str, command: Help) -> Iterator[str]:
    yield f"## `{name}`"
    yield from md.paragraphs(command.about)
    yield f"```text\n{command.usage}\n```"
    for heading, rows in command.tables.items():
        if cells := [_cells(row) for row in rows if row.name not in _BUILT_IN]:
            if heading not in _NAME_COLUMNS:
                yield f"**{md.inline(heading)}**"
            first = _NAME_COLUMNS.get(heading, "Option")
            yield md.table([first, "Variable", "Default", "Meaning"], cells)
    yield from map(md.sentence, command.notes)


def _cells(row: Row) -> list[str]:
    text, _, values = "\n".join(row.lines).partition("Possible values:")
    tag = re.compile(r"\[(env|default|possible values): ([^\]]*)\]")
    tags = {name: " ".join(value.split()) for name, value in tag.findall(text + values)}
    meaning = [md.sentence(tag.sub("", text))]
    for value, about in re.findall(r"^- ([\w-]+): *(.*)", values, flags=re.MULTILINE):
        meaning.append(f"`{value}`: {md.sentence(about)}")
    if "possible values" in tags:
        meaning.append(f"It is {md.code_list(tags['possible values'].split(', '), 'or')}.")
    variable, default = tags.get("env", "").removesuffix("="), tags.get("default", "")
    return [
        f"`{row.name}`",
        variable and f"`{variable}`",
        f"`{default}`" if default and " " not in default else md.inline(default),
        " ".join(meaning),
    ]
