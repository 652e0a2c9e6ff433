"""What the reader of each language finds in an SDK."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass
class Declaration:
    """A class, function, type or method. `code` has no comments, and `doc` is Markdown."""

    kind: str
    name: str
    code: str
    doc: str
    fields: dict[str, str] = field(default_factory=dict)
    methods: list["Declaration"] = field(default_factory=list)

    def undocumented(self) -> Iterator[str]:
        if not self.doc:
            yield self.name
        yield from (f"{self.name}.{name}" for name, doc in self.fields.items() if not doc)
        yield from (f"{self.name}.{method.name}" for method in self.methods if not method.doc)


@dataclass
class Sdk:
    """`private` has the declarations that a program cannot import."""

    language: str
    source: str
    fence: str
    usage: str
    doc: str
    public: list[Declaration]
    private: list[Declaration] = field(default_factory=list)

    def mentioned(self) -> list[Declaration]:
        """The private types and constants that a public signature names."""
        code = "\n".join(part.code for one in self.public for part in (one, *one.methods))
        words = set(re.findall(r"\w+", code))
        found = [one for one in self.private if one.name in words and one.kind != "function"]
        return sorted(found, key=lambda one: one.name)
