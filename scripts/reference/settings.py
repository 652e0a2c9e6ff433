"""settings.md, from the JSON Schema of the configuration file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from . import markdown as md
from .json_schema import Json, alternatives, description_of, fields_of, range_of, target_of, type_of

_INTRO = """\
It lists every key of `vez.yaml`. [The configuration file](../develop/configuration.md) explains \
how Vez applies the file, and [Rules](rules.md) explains words such as place, turn, hold and \
offer. `PUT /v1/admin/sales/{sale}` takes [a sale's keys](#a-sale) as JSON."""

_KINDS = "Kinds of value"

# The groups that get a chapter. The keys in one are written from there on, as in `line.order`.
_CHAPTERS = {"SaleSettings": "A sale", "Channel": "A channel", "PaymentMethod": "A payment method"}

_PLACES = {
    "SaleSettings": "Its keys go under `sales.NAME`, or under `defaults`.",
    "Channel": "Its keys go under `channels.NAME`.",
    "PaymentMethod": "It goes under `payments.NAME`.",
}

_WEEKDAYS = {day: n for n, day in enumerate(["mon", "tue", "wed", "thu", "fri", "sat", "sun"])}

_TYPES = {
    "string": "text",
    "integer": "whole number",
    "boolean": "`true` or `false`",
}


@dataclass(frozen=True)
class _Group:
    """A set of keys that has a table of its own."""

    heading: str
    prefix: str
    description: str
    schema: Json


class _Writer:
    def __init__(self, definitions: dict[str, Json], kinds: dict[str, str]) -> None:
        self._definitions = definitions
        self._kinds = kinds

    def sections(self, group: _Group, level: int) -> Iterator[str]:
        """The group's table, and then those of the groups within it."""
        inner: list[_Group] = []
        rows = []
        # A payment method is one of several forms, so none of their keys is required.
        forms = alternatives(group.schema)
        for form in forms:
            for key, field, is_required in sorted(fields_of(form), key=_weekday):
                path = group.prefix + key
                meaning, _, default = " ".join(self._meaning(field).split()).partition("Default: ")
                default = md.inline(default.removesuffix("."))
                value = self._value(field, path, path, inner)
                if is_required and len(forms) == 1:
                    default = "required"
                rows.append([f"`{path}`", value, default, md.inline(meaning)])
        yield f"{'#' * level} {group.heading}"
        yield from md.paragraphs(group.description)
        yield md.table(["Key", "Value", "Default", "Meaning"], rows)
        for within in inner:
            yield from self.sections(within, 3)

    def _meaning(self, field: Json) -> str:
        definition = self._definitions.get(target_of(alternatives(field)[0]), {})
        return description_of(field) or description_of(definition)

    def _value(self, field: Json, path: str, prefix: str, inner: list[_Group]) -> str:
        """Words for what the key `path` takes. A group that they link to is added to `inner`."""
        forms = [self._form(form, path, prefix, inner) for form in alternatives(field)]
        return ", or ".join(forms)

    def _form(self, schema: Json, path: str, prefix: str, inner: list[_Group]) -> str:
        name = target_of(schema)
        if name in _CHAPTERS:
            return md.link(_CHAPTERS[name], _CHAPTERS[name].lower())
        schema = self._definitions[name] if name else schema
        if "enum" in schema:
            return md.code_list(filter(None, schema["enum"]), "or")
        if name:
            inner.append(_Group(f"`{path}`", f"{prefix}.", "", schema))
            return md.link(f"`{path}`", "keys")
        if "x-kind" in schema:
            kind = md.link(_KINDS, self._kinds[schema["x-kind"]])
            return f"{kind} or `auto`" if "auto|" in schema.get("pattern", "") else kind
        match type_of(schema):
            case "array":
                most = f" (up to {schema['maxItems']:,})" if "maxItems" in schema else ""
                return f"list{most}: {self._value(schema['items'], path, f'{prefix}[]', inner)}"
            case "object":
                entries = {**schema.get("patternProperties", {}), **schema.get("properties", {})}
                entry = schema.get("additionalProperties") or next(iter(entries.values()))
                return f"map: {self._value(entry, path, f'{prefix}.NAME', inner)}"
            case "string" if "maxLength" in schema:
                return f"text of up to {schema['maxLength']:,} characters"
            case other:
                return _TYPES[other] + range_of(schema)


def _weekday(field: tuple[str, Json, bool]) -> int:
    """Puts the days of `hours` in order. Other keys keep theirs."""
    return _WEEKDAYS.get(field[0], 0)


def page(schema: Json) -> str:
    definitions = schema["definitions"]
    kinds_list = md.paragraphs(schema["description"])[-1]
    names = re.findall(r"^- ([^:]+):", kinds_list, flags=re.MULTILINE)
    writer = _Writer(
        definitions, {md.anchor(name): name if name.isupper() else name.lower() for name in names}
    )
    groups = [_Group("The top level", "", "", schema)] + [
        _Group(
            heading, "", f"{definitions[name]['description']} {_PLACES[name]}", definitions[name]
        )
        for name, heading in _CHAPTERS.items()
    ]
    return md.document(
        "Settings",
        "`vez schema`",
        [
            _INTRO,
            md.bullets(map(md.link, [*(group.heading for group in groups), _KINDS])),
            *(block for group in groups for block in writer.sections(group, 2)),
            f"## {_KINDS}",
            kinds_list,
        ],
    )
