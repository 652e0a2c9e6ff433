"""The types of the API's bodies and replies, as words and tables."""

import re
from collections.abc import Iterator

from . import markdown as md
from .json_schema import Json, alternatives, description_of, fields_of, range_of, target_of, type_of

# These have chapters, because a reader looks them up by themselves.
CHAPTERS = {"Code": "Error codes", "Permission": "Permissions", "Role": "Roles"}

_SETTINGS = "SaleSettings"


class Schemas:
    """Remembers which schemas it has linked to, so that `sections` describes exactly those."""

    def __init__(self, schemas: dict[str, Json]) -> None:
        self._schemas = schemas
        self._linked: set[str] = set()

    def type_words(self, schema: Json) -> str:
        return md.series([self._form(form) for form in alternatives(schema)], "or")

    def field_names(self, schema: Json) -> str:
        """Such as ", with `items`, and optionally `max_amount`"."""
        name = target_of(alternatives(schema)[0])
        fields = [] if name == _SETTINGS else fields_of(self._schemas.get(name, {}))
        required = md.code_list((key for key, _, is_required in fields if is_required), "and")
        optional = md.code_list((key for key, _, is_required in fields if not is_required), "and")
        if required and optional:
            return f", with {required}, and optionally {optional}"
        return f", with {required}" if required else optional and f", optionally with {optional}"

    def chapters(self) -> Iterator[str]:
        for name, heading in CHAPTERS.items():
            yield f"## {heading}"
            yield from self._describe(name)

    def sections(self) -> Iterator[str]:
        """Call it last. Describing one schema may link to more."""
        described: dict[str, list[str]] = {}
        while names := self._linked - set(described):
            described |= {name: list(self._describe(name)) for name in names}
        for name in sorted(described, key=str.lower):
            yield f"### `{name}`"
            yield from described[name]

    def link(self, name: str) -> str:
        if name == _SETTINGS:
            return "[a sale's settings](settings.md#a-sale)"
        if name in CHAPTERS:
            return md.link(CHAPTERS[name], f"`{name}`")
        wrapper, _, row = name.partition("_")
        if row and wrapper in ("Page", "List"):
            return f"a {md.link('Lists', wrapper.lower())} of {self.link(row)}"
        if type_of(self._schemas[name]) == "integer":
            return "integer"
        self._linked.add(name)
        return md.link(f"`{name}`")

    def _form(self, schema: Json) -> str:
        if name := target_of(schema):
            return self.link(name)
        if "enum" in schema:
            return md.code_list(schema["enum"], "or")
        if type_of(schema) == "array":
            return f"array of {self.type_words(schema['items'])}"
        if isinstance(entry := schema.get("additionalProperties"), dict) and entry:
            return f"map of {self.type_words(entry)}"
        return (type_of(schema) or "any JSON") + range_of(schema)

    def _describe(self, name: str) -> Iterator[str]:
        schema = self._schemas[name]
        description = schema.get("description", "")
        yield from md.paragraphs(description)
        if "enum" not in schema:
            yield from self._shape(schema)
        elif listed := re.findall(r"^ ?- `(\w+)`", description, flags=re.MULTILINE):
            if sorted(listed) != sorted(schema["enum"]):
                raise SystemExit(f"The doc comment of {name} must list each of its values once.")
        elif name in CHAPTERS:
            raise SystemExit(f"The doc comment of {name} must list its values.")
        else:
            yield f"It is {self._form(schema)}."

    def _shape(self, schema: Json) -> Iterator[str]:
        if "oneOf" in schema:
            for index, form in enumerate(schema["oneOf"]):
                opening = "Another" if index else "It has several forms. One"
                if name := target_of(form):
                    yield f"{opening} is {self.link(name)}."
                else:
                    yield f"{opening} has these fields:"
                    yield from self._shape(form)
        for part in schema.get("allOf", []):
            if name := target_of(part):
                yield f"It has the fields of {self.link(name)}, and also these:"
            else:
                yield from self._shape(part)
        if fields := fields_of(schema):
            yield md.table(["Field", "Type", "Meaning"], [self._row(*field) for field in fields])

    def _row(self, key: str, field: Json, is_required: bool) -> list[str]:
        words = self.type_words(field) + ("" if is_required else ", optional")
        return [f"`{key}`", words, md.sentence(description_of(field))]
