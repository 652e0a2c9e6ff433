"""An SMTP server on loopback that can be told to misbehave.

Its one argument is `Settings` as JSON. It prints its port, then a line of JSON for each event.
"""

import asyncio
import json
import ssl
import sys
import time
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import Any, Literal

from aiosmtpd.smtp import SMTP, AuthResult, Envelope, LoginPassword, Session


@dataclass
class Settings:
    """../support/smtp.js says what these mean."""

    user: str | None = None
    password: str | None = None
    tls: Literal["starttls", "implicit"] | None = None
    certificate: str | None = None
    key: str | None = None
    replies: dict[str, list[int]] = field(default_factory=dict)
    data_replies: list[str] = field(default_factory=lambda: ["250 OK"])
    refused_sender: str | None = None
    hang_up_every: int | None = None
    drop_at: list[int] = field(default_factory=list)


def report(kind: str, **details: object) -> None:
    print(json.dumps({kind: {**details, "at": round(time.time() * 1000)}}))


def body_text(message: EmailMessage, subtype: str) -> str | None:
    part = message.get_body((subtype,))
    return None if part is None else str(part.get_content()).replace("\r\n", "\n")


def describe(content: bytes) -> dict[str, object]:
    message = message_from_bytes(content, policy=policy.default)
    defects = [defect for part in message.walk() for defect in part.defects]
    defects += [defect for header in message.values() for defect in header.defects]
    return {
        "headers": {name.lower(): str(value) for name, value in message.items()},
        "subject": message["Subject"],
        "text": body_text(message, "plain"),
        "html": body_text(message, "html"),
        "defects": [repr(defect) for defect in defects],
        "raw": content.decode(errors="replace"),
    }


class Mailbox:
    """What outlives a connection. aiosmtpd finds the `handle_` hooks by name."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.taken = 0

    def authenticate(
        self, _server: SMTP, _session: Session, _envelope: Envelope, _mechanism: str, given: object
    ) -> AuthResult:
        user, password = self.settings.user or "", self.settings.password or ""
        expected = LoginPassword(user.encode(), password.encode())
        return AuthResult(success=given == expected, handled=False)

    async def handle_MAIL(
        self, _server: SMTP, _session: Session, envelope: Envelope, sender: str, _options: list[str]
    ) -> str:
        if sender == self.settings.refused_sender:
            return f"550 5.7.1 Not allowed to send as <{sender}>"
        envelope.mail_from = sender
        return "250 OK"

    async def handle_RCPT(
        self, _server: SMTP, _session: Session, envelope: Envelope, to: str, _options: list[str]
    ) -> str:
        codes = self.settings.replies.get(to, [250])
        code = codes.pop(0) if len(codes) > 1 else codes[0]
        if code != 250:
            return f"{code} Cannot deliver to <{to}>"
        envelope.rcpt_tos.append(to)
        return "250 OK"

    async def handle_DATA(self, server: "Connection", session: Session, envelope: Envelope) -> str:
        replies = self.settings.data_replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        if not reply.startswith("250"):
            return reply
        origin = {"from": envelope.mail_from, "authenticated": bool(session.authenticated)}
        report(
            "accepted",
            to=", ".join(envelope.rcpt_tos),
            **origin,
            **describe(envelope.original_content or b""),
        )
        self.taken += 1
        server.taken += 1
        if self.taken in self.settings.drop_at:
            server.hang_up()
        server.is_spent = server.taken == self.settings.hang_up_every
        return "250 OK"


class Connection(SMTP):
    def __init__(self, mailbox: Mailbox, **options: Any) -> None:
        super().__init__(mailbox, hostname="mail.test", **options)
        self.taken = 0
        self.is_spent = False
        report("connected")

    def hang_up(self) -> None:
        if self.transport is not None:
            self.transport.close()

    async def push(self, status: str | bytes) -> None:
        """Every reply passes through here, including the refusals that aiosmtpd makes itself."""
        reply = status if isinstance(status, str) else status.decode()
        if reply.startswith(("4", "5")):
            report("refused", status=int(reply[:3]), body=reply[4:])
        if self.transport is None or self.transport.is_closing():
            return
        await super().push(reply)
        if self.is_spent or reply.startswith("421"):
            self.hang_up()


async def main(settings: Settings) -> None:
    context = None
    if settings.certificate:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(settings.certificate, settings.key)
    starttls = settings.tls == "starttls"
    mailbox = Mailbox(settings)

    def connect() -> Connection:
        return Connection(
            mailbox,
            tls_context=context if starttls else None,
            require_starttls=starttls,
            authenticator=mailbox.authenticate,
            auth_required=settings.user is not None,
            auth_require_tls=starttls,
        )

    server = await asyncio.get_running_loop().create_server(
        connect, "127.0.0.1", 0, ssl=None if starttls else context
    )
    print(server.sockets[0].getsockname()[1])
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(Settings(**json.loads(sys.argv[1]))))
