"""Every route, as each kind of person."""

import re
import uuid

import pytest

from provibr.web.app import ROUTES

ROLES = ("signed out", "stranger", "admin", "auditor", "support", "requester")
PUBLIC = (200,) * 6
STAFF = (401, 403, 403, 200, 200, 403)
SIGNED_IN = (401, 200, 200, 200, 200, 200)


def own(status):
    return (401, 404, 404, 404, 404, status)


def support(status):
    return (401, 403, 403, 403, status, 403)


# In an order in which each still finds the export as it needs it.
EXPECTED = {
    "GET /": SIGNED_IN,
    "GET /events": SIGNED_IN,
    "GET /cards": SIGNED_IN,
    "GET /session": PUBLIC,
    "GET /api/exports": SIGNED_IN,
    "GET /api/exports/{id}": own(200),
    "GET /exports/{id}": own(200),
    "GET /exports/{id}/download": own(200),
    "GET /exports/{id}/download/{token}": own(200),
    "GET /exports/{id}/receipt": own(200),
    "GET /exports/{id}/receipt.json": own(200),
    "GET /exports/{id}/receipt.json.sig": own(200),
    "GET /trail": STAFF,
    "GET /trail.csv": STAFF,
    "GET /trail/request": support(200),
    "GET /trail/{list}": STAFF,
    "GET /trail/{list}.csv": STAFF,
    "GET /trail/{list}/{action} export-all": support(200),
    "POST /trail/{list}/{action} close-all": support(400),
    "GET /trail/cases/{case}/{notice}": support(303),
    "POST /trail/cases/{case}/{notice}": support(303),
    "GET /trail/cases/{case}": STAFF,
    "GET /trail/holds": STAFF,
    "GET /trail/report": STAFF,
    "GET /trail/report.csv": STAFF,
    "POST /trail": (401, 403, 403, 303, 303, 403),
    "GET /trail/{id}": STAFF,
    **dict.fromkeys(["GET /ask", "POST /ask", "POST /ask/code"], (404,) * 6),
    # tests/review has these as a reviewer.
    **dict.fromkeys(
        [
            *("GET /trail/reviews", "GET /trail/{id}/review", "GET /trail/{id}/review/{item}"),
            *("GET /trail/{id}/preview", "POST /trail/{id}/review", "POST /trail/{id}/release"),
            *(f"POST /trail/{{id}}/{{action}} {act}" for act in ("redact", "withhold", "undo")),
        ],
        (401,) + (403,) * 5,
    ),
    "GET /verify": PUBLIC,
    "GET /verify/receipt/{sha256}": (404,) * 6,
    "GET /allowed_signers": PUBLIC,
    "GET /api/openapi.json": PUBLIC,
    "GET /static/{name}": PUBLIC,
    "GET /theme.css": PUBLIC,
    "GET /logo": (404,) * 6,
    "GET /healthz": PUBLIC,
    "GET /metrics": (401,) * 6,
    "POST /exports/{id}/download/{token}": own(200),
    "POST /exports/{id}/retry": own(303),
    "GET /exports/{id}/transfer/{transfer}": own(404),
    "POST /trail/{id}/{action} issue": support(303),
    "POST /trail/{id}/{action} revoke": support(303),
    "POST /trail/request": support(303),
    **{
        f"POST {prefix}/exports/{{id}}/{{action}} {action}": own(status)
        for prefix, done in (("", 303), ("/api", 202))
        for action, status in {
            "cancel": 409,
            "new-link": 409,
            "full-copy": 409,
            "again": done,
            "delete": done,
        }.items()
    },
    "POST /exports": (401, 403, 303, 403, 403, 303),
    "POST /api/exports": (401, 403, 202, 403, 403, 202),
    "POST /trail/{id}/{action} cancel": support(409),
    # The download above has ended the case.
    **{
        f"POST /trail/cases/{{case}}/{{action}} {action}": support(409)
        for action in ("extend", "correct", "close", "undo", "told")
    },
    "POST /trail/cases/{case}/{action} note": support(303),
    "POST /trail/cases/{case}/{action} assign": support(303),
    "POST /trail/lookups": support(303),
    "GET /trail/lookups/{lookup}": support(404),
    "POST /trail/holds": support(303),
    "POST /trail/holds/{hold}/lift": support(409),
    "POST /session": (401,) * 6,
    "POST /session/end": SIGNED_IN,
}


def test_the_table_has_every_route():
    def plain(path):
        return re.sub(r"\{(\w+):(?:[^{}]|\{\d+\})*\}", r"{\1}", path)

    routes = {f"{route.method} {plain(route.path)}" for route in ROUTES}
    assert routes == {" ".join(name.split()[:2]) for name in EXPECTED}


@pytest.mark.timeout(300)
def test_each_route_as_each_person(make_site):
    site = make_site(daily_limit=100).start()
    clients = [
        site.client(),
        site.sign_in("stranger", ["org:2"]),
        site.sign_in("admin", ["org:1"], modules={"org:1": ["account", "servers"]}),
        site.sign_in("auditor", [], role="auditor"),
        site.support(),
        site.sign_in("requester", ["org:1"]),
    ]
    export = clients[-1].ready("org", "1")
    token = export["download_url"].rsplit("/", 1)[1]
    form = {
        "subject": "org:1",
        "kind": "org",
        "id": "1",
        "requester": str(uuid.uuid4()),
        "reason": "A",
        "channel": "letter",
        "ending": "refused",
        "event": "1",
    }

    found = {}
    for name in EXPECTED:
        method, pattern, *action = name.split()
        path = pattern.format(
            id=export["id"],
            case=site.row(export["id"])["case_id"],
            hold=uuid.uuid4(),
            lookup=uuid.uuid4(),
            token=token,
            transfer="0",
            list="attention",
            notice="refusal",
            item="0",
            action="".join(action),
            sha256=site.row(export["id"])["sha256"],
            name="drawer.js",
        )
        body = {"json": {"kind": "org", "id": "1"}} if "/api/" in path else {"data": form}
        statuses = []
        for role, client in zip(ROLES, clients, strict=True):
            options = body if method == "POST" else {}
            with client.request(
                method, path, allow_redirects=False, stream=True, **options
            ) as answer:
                statuses.append(answer.status_code)
                assert "default-src 'none'" in answer.headers["Content-Security-Policy"], name
                text = "" if path == "/events" else answer.text
            if role != "requester":
                assert token not in text, (name, role)
                assert role in ("auditor", "support") or export["id"] not in text, (name, role)
        found[name] = tuple(statuses)
    assert found == EXPECTED
