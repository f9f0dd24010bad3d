"""Our cookies. Over https their names have a prefix, which has the browser enforce the rest."""

from aiohttp import web

from provibr.web import pages

SESSION = "provibr_session"


def full_name(request: web.Request, name: str) -> str:
    """`__Host-` is only for the path /, which would send our cookies to the host's own routes."""
    if not pages.is_https(request):
        return name
    return f"__Secure-{name}" if pages.base(request) else f"__Host-{name}"


def read(request: web.Request, name: str) -> str:
    return request.cookies.get(full_name(request, name), "")


def write(
    request: web.Request,
    response: web.StreamResponse,
    name: str,
    value: str | None,
    seconds: int | None = None,
) -> None:
    """A value of None removes the cookie. Without `seconds`, it ends when the browser closes."""
    response.set_cookie(
        full_name(request, name),
        value or "",
        max_age=0 if value is None else seconds,
        path=pages.base(request) or "/",
        httponly=True,
        samesite="Lax",
        secure=pages.is_https(request),
    )
