"""Reads the JSON Schemas in `vez schema` and in the OpenAPI document."""

from typing import Any

Json = dict[str, Any]

# Larger bounds only keep a number within its type.
_HUGE = 2**31 - 1


def alternatives(schema: Json) -> list[Json]:
    """The forms that a value can take, apart from null."""
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return [form for choice in choices for form in alternatives(choice)]
    # Draft 7 wraps a `$ref` that has a description of its own.
    if len(schema.get("allOf", [])) == 1:
        return alternatives(schema["allOf"][0])
    return [] if schema.get("type") == "null" else [schema]


def type_of(schema: Json) -> str:
    """The first type that is not null, or "" if the schema names none."""
    names = schema.get("type", [])
    return next((n for n in ([names] if isinstance(names, str) else names) if n != "null"), "")


def target_of(schema: Json) -> str:
    """The name of the schema that this one refers to, or ""."""
    return str(schema.get("$ref", "")).rpartition("/")[2]


def fields_of(schema: Json) -> list[tuple[str, Json, bool]]:
    """Each field's name, its schema, and whether it is required. Required ones come first."""
    required = schema.get("required", [])
    fields = [(key, field, key in required) for key, field in schema.get("properties", {}).items()]
    return sorted(fields, key=lambda field: (not field[2], field[0]))


def description_of(schema: Json) -> str:
    """An optional reference has its description inside, beside the `$ref`."""
    described = (form["description"] for form in alternatives(schema) if "description" in form)
    return str(schema.get("description") or next(described, ""))


def range_of(schema: Json) -> str:
    """Such as " from 1 to 1,000", or "" if a number has no upper bound of its own."""
    if "minimum" in schema and schema.get("maximum", _HUGE) < _HUGE:
        return f" from {schema['minimum']:,} to {schema['maximum']:,}"
    return ""
