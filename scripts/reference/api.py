"""api.md, from the OpenAPI document."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from . import markdown as md
from .api_schemas import CHAPTERS, Schemas
from .json_schema import Json

_INTRO = """\
It lists every route, with its body and its replies. [Using the API](../develop/api.md) explains \
the conventions, and shows the routes in use. Your own server has the same facts at \
`/openapi.json`, which needs no credential."""

_LISTS = """\
A page is `{"data": […], "next": …}`. Send `next` as the parameter `after` to get the following \
page, until `next` is null. A list is `{"data": […]}`, and always comes whole."""

_SCHEMAS = """\
An optional field may be absent or null. A map is a JSON object whose keys are ids or names, such \
as `{"42": 1}`."""

_METHODS = ["get", "post", "put", "patch", "delete"]
_TAG_TITLES = {
    "visitors": "For visitors",
    "shop": "For the shop",
    "gate": "For the gate",
    "operator": "For the operator",
    "service": "For the infrastructure",
}

# A tag with many routes is split by their paths. A route joins the first group that matches,
# or else the tag's first group.
_GROUPS = {
    "visitors": {
        "The line": r"/place",
        "The waitlist": r"/entry",
        "Payment providers": r"/webhook",
    },
    "operator": {
        "Sales and stock": r"/items/",
        "Figures and the audit": r"/(stats|history|audit|journal|metrics|installation)$",
        "Orders and refunds": r"/(holds|orders|refunds|unmatched)\b",
        "Entries and notices": r"/(entries|notices)\b",
        "Invites": r"/invites\b",
        "Tickets at the door": r"/(door|tickets)\b",
        "The host's list": r"/(parties|summary)\b",
        "People and their data": r"/people/",
        "Drafts and pictures": r"/(drafts|copy|pictures)\b",
        "The shop's set-up": r"/(shop|channels|payment-methods|pass-keys)\b",
        "Signing in": r"/(sign-in|session|links|account)\b",
        "The team and its keys": r"/(users|keys|activity)\b",
    },
}


@dataclass(frozen=True)
class _Route:
    method: str
    path: str
    operation: Json

    @property
    def heading(self) -> str:
        return f"`{self.method.upper()} {self.path}`"

    @property
    def tag(self) -> str:
        return str(self.operation["tags"][0])

    @property
    def group(self) -> str:
        groups = _GROUPS.get(self.tag, {"": ""})
        matching = (title for title, pattern in groups.items() if re.search(pattern, self.path))
        return next(matching, next(iter(groups)))


def page(document: Json) -> str:
    schemas = Schemas(document["components"]["schemas"])
    routes = [
        _Route(method, path, operations[method])
        for path, operations in sorted(document["paths"].items())
        for method in sorted(operations, key=_METHODS.index)
    ]
    if strays := {route.tag for route in routes} - set(_TAG_TITLES):
        raise SystemExit(f"Give the tag {', '.join(strays)} a title in {__file__}.")
    descriptions = {tag["name"]: tag["description"] for tag in document["tags"]}
    blocks = [_INTRO, _contents(), *_credentials(document)]
    for tag, title in _TAG_TITLES.items():
        blocks += [f"## {title}", md.sentence(descriptions[tag])]
        for group in _GROUPS.get(tag, [""]):
            members = [one for one in routes if (one.tag, one.group) == (tag, group)]
            blocks += _group(group, members, schemas)
    blocks += [
        "## Lists",
        _LISTS,
        "## Errors and events",
        f"Any route can answer with a {schemas.link('Problem')}, as `application/problem+json`. "
        f"Webhooks and brokers carry a {schemas.link('WebhookEvent')}.",
        *schemas.chapters(),
        "## Schemas",
        _SCHEMAS,
        *schemas.sections(),
    ]
    return md.document("API reference", "the server's `/openapi.json`", blocks)


def _contents() -> str:
    items = [md.link("Credentials")]
    for tag, title in _TAG_TITLES.items():
        groups = "".join(f"\n  - {md.link(group)}" for group in _GROUPS.get(tag, []))
        items.append(md.link(title) + groups)
    items += map(md.link, ["Lists", "Errors and events", *CHAPTERS.values(), "Schemas"])
    return md.bullets(items)


def _credentials(document: Json) -> list[str]:
    schemes = sorted(document["components"]["securitySchemes"].items())
    rows = [[name.replace("_", " "), md.sentence(one["description"])] for name, one in schemes]
    return [
        "## Credentials",
        "Send a credential as `Authorization: Bearer …`.",
        md.table(["Credential", "What it is"], rows),
    ]


def _group(title: str, routes: list[_Route], schemas: Schemas) -> Iterator[str]:
    if title:
        yield f"### {title}"
    index = [[md.link(route.heading), md.inline(route.operation["summary"])] for route in routes]
    yield md.table(["Route", "What it does"], index)
    for route in routes:
        operation = route.operation
        yield f"{'####' if title else '###'} {route.heading}"
        yield from md.paragraphs(f"{operation['summary']}. {operation.get('description', '')}")
        yield md.bullets(
            [_access(operation), *_request(operation, schemas), *_replies(operation, schemas)]
        )


def _access(operation: Json) -> str:
    if permission := operation.get("x-permission"):
        return f"Permission: {md.link(CHAPTERS['Permission'], f'`{permission}`')}."
    names = [
        md.link("Credentials", next(iter(choice)).replace("_", " ")) if choice else "none"
        for choice in operation.get("security") or [{}]
    ]
    return f"Credential: {md.series(names, 'or')}."


def _request(operation: Json, schemas: Schemas) -> Iterator[str]:
    for parameter in operation["parameters"]:
        if parameter["in"] == "query":
            schema = parameter["schema"]
            facts = [schemas.type_words(schema)]
            facts += ["required"] if parameter.get("required") else []
            facts += [f"default {schema['default']}"] if "default" in schema else []
            meaning = md.sentence(parameter.get("description", ""))
            yield f"Query `{parameter['name']}` ({', '.join(facts)}): {meaning}".rstrip(": ")
    for media_type, content in operation.get("requestBody", {}).get("content", {}).items():
        names = schemas.field_names(content.get("schema", {}))
        yield f"Body: {_content(media_type, content, schemas)}{names}."


def _replies(operation: Json, schemas: Schemas) -> Iterator[str]:
    for status, reply in sorted(operation["responses"].items()):
        if status != "default":
            contents = reply.get("content", {})
            forms = [_content(kind, contents[kind], schemas) for kind in sorted(contents)]
            body = f" ({md.series(forms, 'or')})" if forms else ""
            yield f"Reply {status}{body}: {md.sentence(reply['description'])}"


def _content(media_type: str, content: Json, schemas: Schemas) -> str:
    if media_type == "application/octet-stream":
        return "a file"
    if re.fullmatch(r"application/(.*\+)?json", media_type):
        return schemas.type_words(content.get("schema", {}))
    return f"`{media_type}`"
