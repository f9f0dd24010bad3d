"""Who can sign in to the sample host, and the hand-off that vouches for them."""

import secrets
import time
from dataclasses import dataclass

import jwt
from babel import Locale

from provibr.config.settings import LANGUAGES

LANGUAGE_NAMES = {tag: Locale(tag).languages[tag].capitalize() for tag in LANGUAGES}
# The longest that Provibr accepts is five minutes; the rest allows for a slow click.
_HAND_OFF_SECONDS = 240


@dataclass(frozen=True)
class Person:
    sub: str
    name: str
    email: str
    about: str = ""
    subjects: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    organisation: int | None = None
    modules: tuple[str, ...] = ()
    # Only staff have one.
    role: str | None = None
    locale: str = "en"

    def hand_off(self, secret: str) -> str:
        """All that a host has to write: a short-lived statement of who may export what."""
        claims: dict[str, object] = {
            "aud": "provibr",
            "sub": self.sub,
            "exp": int(time.time()) + _HAND_OFF_SECONDS,
            "jti": secrets.token_urlsafe(),
            "subjects": self.subjects,
            "labels": dict(zip(self.subjects, self.labels, strict=False)),
            "name": self.name,
            "email": self.email,
            "locale": self.locale,
        }
        if self.organisation:
            claims["modules"] = {f"organisation:{self.organisation}": self.modules}
        if self.role:
            claims["role"] = self.role
        return jwt.encode(claims, secret, algorithm="HS256")


_ALL_MODULES = ("servers", "agents", "hardware", "automations")

READER = "reader@newsletter.example"
SUPPORT = Person(
    "support",
    "Support desk",
    "support@harbour.example",
    "Reads the trail of what was handed over. Never sees the data.",
    role="support",
)
CAST = {
    "owner": Person(
        "user-1",
        "Owner of Aurora Games",
        "owner@aurora.example",
        "May export the whole organisation. Start here.",
        subjects=("organisation:1", "person:1"),
        labels=("Aurora Games", "Owner of Aurora Games"),
        organisation=1,
        modules=_ALL_MODULES,
    ),
    "member": Person(
        "user-2",
        "Member of Aurora Games",
        "member@aurora.example",
        "Sees the owner's server rebuilds, but not the owner's exports.",
        subjects=("person:2",),
        labels=("Member of Aurora Games",),
        organisation=1,
        modules=("servers", "automations"),
    ),
    "other-owner": Person(
        "user-3",
        "Owner of Boreal Books",
        "owner@boreal.example",
        "Another customer, to whom Aurora's links and receipts do not exist.",
        subjects=("organisation:2", "person:3"),
        labels=("Boreal Books", "Owner of Boreal Books"),
        organisation=2,
        modules=_ALL_MODULES,
    ),
    "other-member": Person(
        "user-4",
        "Member of Boreal Books",
        "member@boreal.example",
        "Has a note that names a colleague, so their export waits for a review.",
        subjects=("person:4",),
        labels=("Member of Boreal Books",),
        organisation=2,
        modules=("servers", "automations"),
    ),
    "support": SUPPORT,
    "reviewer": Person(
        "reviewer",
        "Privacy officer",
        "privacy@harbour.example",
        "Reads the notes in an export, and strikes what is about others.",
        role="reviewer",
    ),
    "auditor": Person(
        "auditor",
        "Auditor",
        "audit@harbour.example",
        "Reads the trail and the monthly report, and can change nothing.",
        role="auditor",
    ),
}
