"""The preview of the notice that tells a person of an extension or a refusal."""

from aiohttp import web
from babel import Locale

from provibr.config.settings import LANGUAGES
from provibr.web import pages, returning
from provibr.web.context import CONTEXT
from provibr.web.identity import identify_support
from provibr.web.pages import Problem
from provibr.web.support import cases, forms
from provibr.web.support.forms import Typed

routes = web.RouteTableDef()

_PATH = cases.PATH + "/{notice:extension|refusal}"


@routes.post(_PATH)
async def take_draft(request: web.Request) -> web.Response:
    """The draft goes into the address, so that Back and reload show it again."""
    await identify_support(request)
    case, form = await cases.find(request), await pages.read_form(request)
    try:
        draft = {"reason": forms.reason(form), "language": form.get("language", "")}
    except Problem as problem:
        return await cases.page(request, Typed.refused(request, form, problem))
    page = f"/trail/cases/{case['id']}/{request.match_info['notice']}"
    return pages.redirect(request, f"{page}?draft={returning.sealed(request, draft)}")


@routes.get(_PATH)
async def preview(request: web.Request) -> web.Response:
    await identify_support(request)
    case, name = await cases.find(request), request.match_info["notice"]
    draft = returning.unsealed(request, request.query.get("draft", ""))
    if "reason" not in draft or case["ending"] or (name == "extension" and case["is_extended"]):
        return pages.redirect(request, f"/trail/cases/{case['id']}")
    (recipient,) = await request.app[CONTEXT].rows("case_recipient", case["id"])
    notice = {
        "reason": draft["reason"],
        "language": draft.get("language") or recipient["locale"],
        "received": case["received_on"],
        **({"due": case["extended_due_on"]} if name == "extension" else {}),
    }
    return await forms.page(
        request,
        "trail/case_notice.html",
        Typed(draft),
        case=case,
        name=name,
        address=request.query["draft"],
        recipient=recipient,
        notice=cases.notice_text(request, case, notice),
        languages={code: Locale(code).display_name for code in LANGUAGES},
    )
