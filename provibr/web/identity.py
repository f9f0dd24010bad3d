"""Who is asking: the host's hand-off, and the session that it opens."""

import hashlib
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any

import jwt
from aiohttp import web
from psycopg.types.json import Jsonb
from pydantic import BaseModel, Field, ValidationError

from provibr.formats.addresses import REQUESTER_PREFIX
from provibr.web import guests, pages
from provibr.web.context import CONTEXT, COOKIE, PERSON, Context, Person
from provibr.web.pages import Problem

MAX_ASSERTION_BYTES = 32 * 1024
_MAX_LIFETIME_SECONDS = 5 * 60
_CLOCK_SKEW_SECONDS = 5
# How far the host's clock may be ahead before its `nbf` is refused.
_NOT_BEFORE_LEEWAY_SECONDS = 30
_AUDIENCE, _API_AUDIENCE = "provibr", "provibr-api"
_EXPIRED = "The assertion has expired. Make a new one, and check the clocks."

_Text = Annotated[str, Field(max_length=255, pattern=r"^[^\x00]*$")]
_Subject = Annotated[str, Field(max_length=1000, pattern=r"^[^:\x00]+:[^\x00]+$")]


class Claims(BaseModel):
    sub: _Text = Field(min_length=1)
    subjects: list[_Subject]
    name: _Text | None = None
    email: _Text | None = None
    locale: _Text | None = None
    role: _Text | None = None
    modules: dict[_Text, list[_Text]] | None = None
    labels: dict[str, _Text] | None = None
    iat: float | None = Field(None, ge=0, allow_inf_nan=False)


def _refused(detail: str) -> Problem:
    return Problem(401, "hand_off", detail=detail)


async def accept(context: Context, assertion: str, *, for_api: bool = False) -> Mapping[str, Any]:
    """The claims of a good assertion, which is used up."""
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
            '"provibr", sub, exp, jti and subjects in the form field `assertion`.'
        ) from None
    # PyJWT gives `exp` the same leeway.
    if int(claims["exp"]) <= time.time():
        raise _refused(_EXPIRED)
    audiences = [claims["aud"]] if isinstance(claims["aud"], str) else claims["aud"]
    if not for_api and _AUDIENCE not in audiences:
        raise _refused(f'This token opens the API alone. A hand-off has aud "{_AUDIENCE}".')
    if int(claims["exp"]) > time.time() + _MAX_LIFETIME_SECONDS + _CLOCK_SKEW_SECONDS:
        raise _refused("The assertion lasts too long. Set exp at most five minutes ahead.")
    jti_hash = hashlib.sha256(claims["jti"].encode()).digest()
    if not await context.call("use_assertion", jti_hash=jti_hash):
        raise _refused("The assertion was used before. Make a new one, with a new jti, each time.")
    return claims


async def hand_off(context: Context, raw: Mapping[str, Any]) -> Person:
    # A host's user who could choose such a name would share the sessions of that address.
    if str(raw.get("sub")).startswith(REQUESTER_PREFIX):
        raise _refused(f"Claim sub: {REQUESTER_PREFIX} is Provibr's own. Start it otherwise.")
    return await record_claims(context, raw)


async def record_claims(context: Context, raw: Mapping[str, Any]) -> Person:
    """A hand-off that a newer one has overruled says who is asking, and gives no rights."""
    try:
        claims = Claims.model_validate(dict(raw))
    except ValidationError as error:
        first = error.errors()[0]
        shape = ' Write it as a list of "kind:id".' if first["loc"][0] == "subjects" else ""
        raise _refused(f"Claim {first['loc'][0]}: {first['msg']}.{shape}") from None
    facts: dict[str, Any] = {
        "sub": claims.sub,
        "name": claims.name,
        "email": (claims.email or "").strip() or None,
        "locale": claims.locale,
        "is_support": claims.role == "support",
        "is_auditor": claims.role == "auditor",
        "subjects": list(dict.fromkeys(claims.subjects)),
    }
    # One dated ahead would keep every later hand-off from governing.
    issued_at = (
        datetime.fromtimestamp(int(min(claims.iat, time.time())), UTC) if claims.iat else None
    )
    modules = claims.modules or {}
    labels = {key: label for key, label in (claims.labels or {}).items() if key in claims.subjects}
    is_newest = await context.call(
        "hand_off", modules=Jsonb(modules), labels=Jsonb(labels), issued_at=issued_at, **facts
    )
    if not is_newest:
        facts |= {"subjects": [], "is_support": False, "is_auditor": False}
        modules, labels = {}, {}
    return Person(modules=modules, labels=labels, **facts)


async def session_of(context: Context, cookie: str) -> Person | None:
    row = await context.row("signed_in", [cookie_hash(context, cookie)])
    return Person(**row) if row else None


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
        previous=cookie_hash(context, request.cookies.get(COOKIE, "")),
    )
    pages.set_cookie(request, response, COOKIE, cookie)


async def identify(request: web.Request, *, bearer: bool = False, is_use: bool = True) -> Person:
    """The person asking, or a 401. Only the API takes an assertion in place of a session.

    What a page asks for by itself is no use of the session, and does not renew it.
    """
    context = request.app[CONTEXT]
    scheme, _, credential = request.headers.get("Authorization", "").partition(" ")
    person = None
    if context.identify:
        if await guests.has_own_cookie(request):
            person = await session_of(context, request.cookies[COOKIE])
        if not person and (claims := await context.identify(request)):
            person = await hand_off(context, claims)
    elif bearer and scheme.lower() == "bearer":
        person = await hand_off(context, await accept(context, credential.strip(), for_api=True))
    elif cookie := request.cookies.get(COOKIE):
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
