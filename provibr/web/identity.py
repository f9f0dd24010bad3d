"""Who is asking: the host's hand-off, and the session that it opens."""

import hashlib
import time
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Any

import jwt
from aiohttp import web
from psycopg.types.json import Jsonb
from pydantic import BaseModel, Field, StrictInt, ValidationError

from provibr.db import Row
from provibr.formats.addresses import REQUESTER_PREFIX
from provibr.web import cookies, guests, pages, tenants
from provibr.web.context import CONTEXT, PERSON, Context, Person
from provibr.web.pages import Problem

MAX_ASSERTION_BYTES = 32 * 1024
_MAX_LIFETIME_SECONDS = 5 * 60
_CLOCK_SKEW_SECONDS = 5
# How far the host's clock may be ahead before its `nbf` is refused.
_NOT_BEFORE_LEEWAY_SECONDS = 30
_AUDIENCE, _API_AUDIENCE = "provibr", "provibr-api"
_ROLES = ("is_support", "is_auditor", "is_reviewer")
_EXPIRED = "The assertion has expired. Make a new one, and check the clocks."

_Text = Annotated[str, Field(max_length=255, pattern=r"^[^\x00]*$")]
_Subject = Annotated[str, Field(max_length=1000, pattern=r"^[^:\x00]+:[^\x00]+$")]


class Claims(BaseModel):
    sub: _Text = Field(min_length=1)
    subjects: list[_Subject]
    name: _Text | None = None
    email: _Text | None = None
    locale: _Text | None = None
    role: _Text | list[_Text] | None = None
    modules: dict[_Text, list[_Text]] | None = None
    labels: dict[str, _Text] | None = None
    tenant: _Text | StrictInt | None = None
    iat: float | None = Field(None, ge=0, allow_inf_nan=False)

    def issued_at(self) -> datetime | None:
        # One dated ahead would keep every later hand-off from governing.
        return datetime.fromtimestamp(int(min(self.iat, time.time())), UTC) if self.iat else None

    def person(self) -> Person:
        roles = self.role if isinstance(self.role, list) else [self.role or ""]
        return Person(
            sub=self.sub,
            name=self.name,
            email=(self.email or "").strip() or None,
            locale=self.locale,
            tenant=None if self.tenant in (None, "") else str(self.tenant),
            is_support="support" in roles,
            is_auditor="auditor" in roles,
            is_reviewer="reviewer" in roles,
            subjects=list(dict.fromkeys(self.subjects)),
            modules=self.modules or {},
            labels={key: text for key, text in (self.labels or {}).items() if key in self.subjects},
        )


def _refused(detail: str) -> Problem:
    return Problem(401, "hand_off", detail=detail)


async def accept(context: Context, assertion: str, *, for_api: bool = False) -> Mapping[str, Any]:
    """The claims of a good assertion, which is used up."""
    audience = _API_AUDIENCE if for_api else _AUDIENCE
    place = "as a bearer token" if for_api else "in the form field `assertion`"
    if len(assertion) > MAX_ASSERTION_BYTES:
        raise Problem(413, "invalid", detail="The assertion is over 32 KiB. Send fewer subjects.")
    try:
        claims = jwt.decode(
            assertion,
            context.secret,
            algorithms=["HS256"],
            audience=[_AUDIENCE, _API_AUDIENCE],
            leeway=_NOT_BEFORE_LEEWAY_SECONDS,
            options={"require": ["aud", "sub", "exp", "jti"], "verify_iat": False},
        )
    except jwt.ExpiredSignatureError:
        raise _refused(_EXPIRED) from None
    except jwt.ImmatureSignatureError:
        raise _refused("The assertion is not valid yet. Check its nbf, and the clocks.") from None
    except jwt.InvalidSignatureError:
        raise _refused("The signature is wrong. Sign with PROVIBR_SECRET.") from None
    except (jwt.InvalidTokenError, RecursionError, TypeError, OverflowError) as error:
        raise _refused(
            f"The assertion is not valid ({error}). Send an HS256 JWT with aud "
            f'"{audience}", sub, exp, jti and subjects {place}.'
        ) from None
    # PyJWT gives `exp` the same leeway.
    if int(claims["exp"]) <= time.time():
        raise _refused(_EXPIRED)
    audiences = [claims["aud"]] if isinstance(claims["aud"], str) else claims["aud"]
    # One that names both is good for neither: whoever holds it could download the file.
    if {_AUDIENCE, _API_AUDIENCE}.intersection(audiences) != {audience}:
        raise _refused(
            f'A hand-off has aud "{_AUDIENCE}", and an API token has aud "{_API_AUDIENCE}". '
            f'Here, send one with "{audience}" alone.'
        )
    if int(claims["exp"]) > time.time() + _MAX_LIFETIME_SECONDS + _CLOCK_SKEW_SECONDS:
        raise _refused("The assertion lasts too long. Set exp at most five minutes ahead.")
    if not await context.call(
        "use_assertion",
        jti_hash=hashlib.sha256(claims["jti"].encode()).digest(),
        issued_at=_claims(claims).issued_at(),
        expires_at=datetime.fromtimestamp(int(claims["exp"]), UTC),
    ):
        raise _refused(
            "The assertion was used before, or predates a restore of the database. "
            "Make a new one, with a new jti, each time."
        )
    return claims


def _hosts_claims(raw: Mapping[str, Any]) -> Claims:
    # A host's user who could choose such a name would share the sessions of that address.
    if str(raw.get("sub")).startswith(REQUESTER_PREFIX):
        raise _refused(f"Claim sub: {REQUESTER_PREFIX} is Provibr's own. Start it otherwise.")
    return _claims(raw)


def _claims(raw: Mapping[str, Any]) -> Claims:
    try:
        return Claims.model_validate(dict(raw))
    except ValidationError as error:
        first = error.errors()[0]
        shape = ' Write it as a list of "kind:id".' if first["loc"][0] == "subjects" else ""
        raise _refused(f"Claim {first['loc'][0]}: {first['msg']}.{shape}") from None


async def hand_off(context: Context, raw: Mapping[str, Any], expires: int | None = None) -> Person:
    """`expires` is an assertion's. What a mounting host says is as new as its request."""
    return await _record(context, _hosts_claims(raw), expires)


async def record_claims(context: Context, raw: Mapping[str, Any]) -> Person:
    return await _record(context, _claims(raw), None)


async def _record(context: Context, claims: Claims, expires: int | None) -> Person:
    """A hand-off that a newer one has overruled says who is asking, and gives no rights."""
    person = claims.person()
    facts = ("sub", "name", "email", "locale", "tenant", "subjects", *_ROLES)
    is_newest = await context.call(
        "hand_off",
        **{name: getattr(person, name) for name in facts},
        modules=Jsonb(person.modules),
        labels=Jsonb(person.labels),
        issued_at=claims.issued_at(),
        assertion_expires_at=datetime.fromtimestamp(expires, UTC) if expires else None,
    )
    if is_newest:
        return person
    no_roles: dict[str, Any] = dict.fromkeys(_ROLES, False)
    return replace(person, subjects=[], modules={}, labels={}, **no_roles)


async def session_of(context: Context, cookie: str) -> Person | None:
    row = await context.row("signed_in", [cookie_hash(context, cookie)])
    return Person(**row) if row else None


async def known_session(request: web.Request) -> Row | None:
    """Whose browser this is, even if their session has run out."""
    context = request.app[CONTEXT]
    known = None
    if not context.identify or await guests.has_own_cookie(request):
        cookie = cookies.read(request, cookies.SESSION)
        known = await context.row("known_session", cookie_hash(context, cookie))
    if context.identify and (not known or known["has_run_out"]):
        claims = await context.identify(request)
        return {"sub": str(claims["sub"]), "has_run_out": False} if claims else known
    return known


def cookie_hash(context: Context, cookie: str) -> bytes:
    return context.mac("session", cookie.encode(errors="replace"))


async def start_session(
    request: web.Request, response: web.Response, person: Person, cookie: str
) -> None:
    context = request.app[CONTEXT]
    await context.call(
        "open_session",
        cookie_hash=cookie_hash(context, cookie),
        sub=person.sub,
        locale=person.locale,
        previous=cookie_hash(context, cookies.read(request, cookies.SESSION)),
    )
    cookies.write(request, response, cookies.SESSION, cookie)
    tenants.remember(request, response, person.tenant)


async def identify(request: web.Request, *, bearer: bool = False, is_use: bool = True) -> Person:
    """The person asking, or a 401. Only the API takes a token, whose claims are not kept.

    What a page asks for by itself is no use of the session, and does not renew it.
    """
    context = request.app[CONTEXT]
    cookie, person = cookies.read(request, cookies.SESSION), None
    if context.identify:
        if await guests.has_own_cookie(request):
            person = await session_of(context, cookie)
        if not person and (claims := await context.identify(request)):
            person = await hand_off(context, claims)
    elif bearer and (token := pages.bearer_token(request)) is not None:
        person = _hosts_claims(await accept(context, token, for_api=True)).person()
    elif cookie:
        person = await session_of(context, cookie)
    # A page's script names whom the page was made for, and must not get the next person's data.
    if not person or request.query.get("viewer") not in (None, context.viewer(person.sub)):
        raise Problem(401, "signed_out")
    if is_use and person.is_renewal_due:
        await context.call("use_session", cookie_hash=person.cookie_hash)
    request[PERSON] = person
    return person


async def identify_reader(request: web.Request) -> Person:
    """Support or an auditor."""
    person = await identify(request)
    if not person.reads_trail:
        raise Problem(403, "support_only")
    return person


async def identify_support(request: web.Request) -> Person:
    person = await identify_reader(request)
    if not person.is_support:
        raise Problem(403, "read_only")
    return person
