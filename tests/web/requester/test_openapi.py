"""Holds the API to templates/static/openapi.json."""

import http.client
import json
import re
import uuid
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import OpenAPIV31SpecValidator

from provibr.config.resources import TEMPLATES
from provibr.web import urls
from provibr.web.app import ROUTES
from provibr.web.requester import actions
from tests.support import shop
from tests.support.closing import database_closed
from tests.support.site import api_token

DESCRIPTION = json.loads((TEMPLATES / "static" / "openapi.json").read_text())
OPERATIONS = {
    (method.upper(), path): operation
    for path, operations in DESCRIPTION["paths"].items()
    for method, operation in operations.items()
}
SUBJECT = {"kind": "user", "id": "1"}
# An export of user 1 then has an open check of each shape.
UNTIDY = """
ALTER TABLE users ADD totp_secret text;
CREATE TABLE undecided (id int);
"""


def validator(schema):
    return Draft202012Validator(
        {**schema, "components": DESCRIPTION["components"]},
        format_checker=Draft202012Validator.FORMAT_CHECKER,
    )


class Witness:
    """Validates each response, and remembers which of the documented ones it has seen."""

    def __init__(self):
        self.seen = set()

    def check(self, method, path, status, headers, body):
        (template,) = (
            t for t in DESCRIPTION["paths"] if re.fullmatch(re.sub(r"\{\w+}", "[^/]+", t), path)
        )
        described = OPERATIONS[method, template]["responses"][str(status)]
        if "$ref" in described:
            described = DESCRIPTION["components"]["responses"][described["$ref"].split("/")[-1]]
        assert all(name in headers for name in described.get("headers", ()))
        content = described["content"][headers["Content-Type"].split(";")[0]]
        validator(content["schema"]).validate(json.loads(body))
        self.seen.add((method, template, str(status)))

    def watch(self, client):
        def hook(response, **_):
            if (path := urlsplit(response.url).path).startswith("/api/"):
                status, headers = response.status_code, response.headers
                self.check(response.request.method, path, status, headers, response.text)

        client.hooks["response"].append(hook)
        return client


def test_the_description_is_valid_and_its_objects_are_closed():
    OpenAPIV31SpecValidator(DESCRIPTION).validate()

    def objects(node):
        if isinstance(node, dict) and node.get("type") == "object":
            yield node
        if isinstance(node, dict | list):
            for child in node.values() if isinstance(node, dict) else node:
                yield from objects(child)

    assert {schema["additionalProperties"] for schema in objects(DESCRIPTION["components"])} == {
        False
    }


def test_its_paths_are_the_applications():
    served = {
        (route.method, route.path.replace(urls.ID, "{id}").replace(actions.ACTION, "{action}"))
        for route in ROUTES
        if route.path.startswith("/api/")
    }
    assert served == OPERATIONS.keys()
    action = OPERATIONS["POST", "/api/exports/{id}/{action}"]["parameters"][1]
    assert "{action:" + "|".join(action["schema"]["enum"]) + "}" == actions.ACTION


def test_the_manual_lists_every_route():
    manual = (TEMPLATES.parent / "docs" / "reference" / "api.md").read_text()
    listed = set(re.findall(r"`(GET|POST) (/\S*?)`", manual))
    named = r"\{(\w+):(?:[^{}]|\{\d+})*}"
    assert listed == {(route.method, re.sub(named, r"{\1}", route.path)) for route in ROUTES}


def never_finish_a_body(site, witness):
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=90)
    headers = api_token("slow") | {"Content-Length": "10"}
    connection.request("POST", "/api/exports", b"{", headers)
    response = connection.getresponse()
    witness.check("POST", "/api/exports", response.status, response.headers, response.read())
    connection.close()


def live_through_every_state(site, person):
    def act(export, action):
        return person.post(f"/api/exports/{export['id']}/{action}")

    queued = person.ask()
    assert act(queued, "delete").status_code == 409
    assert act(queued, "cancel").json()["state"] == "cancelled"
    with site.gate() as reached:
        site.start_worker()
        cut = act(queued, "again").json()
        reached()
        person.wait(cut, state="collecting")
    kinds = {check["kind"] for check in person.wait(cut)["open_checks"]}
    assert kinds == {"truncated", "undecided_table", "undecided_column", "missing_files"}
    full = person.wait(act(cut, "full-copy").json())
    assert full["full_copy_of"] == cut["id"]
    person.download(full)
    person.wait(full, link="sent")
    assert act(cut, "delete").json()["link"] == "revoked"
    assert person.wait(person.ask(id="404"))["state"] == "failed"
    assert act(cut, "again").status_code == 429
    assert person.post("/api/exports", json=SUBJECT).status_code == 429
    assert len(person.get("/api/exports").json()) == 4
    return cut


def send_bodies(person):
    """The API refuses exactly the bodies that the description does."""
    described = validator(DESCRIPTION["components"]["schemas"]["Request"])
    for body in (
        *(SUBJECT | more for more in ({}, {"id": 1}, {"full": False}, {"full": "yes"}, {"x": 1})),
        *(SUBJECT | {"id": id} for id in (None, True, 1.5, ["1"])),
        *({"kind": "user"}, {"kind": "", "id": "1"}, {"kind": 1, "id": "1"}, []),
    ):
        status = person.post("/api/exports", json=body).status_code
        assert status == (202 if described.is_valid(body) else 400), body
    assert person.post("/api/exports", data="{").status_code == 400
    assert person.post("/api/exports", data=" " * 70_000).status_code == 413
    assert person.post("/api/exports", json=SUBJECT | {"id": "2"}).status_code == 403


def call_every_operation(client, export_id, threads):
    def call(method, template):
        path = template.format(id=export_id, action="cancel")
        return client.request(method, path, json=SUBJECT).status_code

    private = [key for key, operation in OPERATIONS.items() if "security" not in operation]
    return dict(zip(private, threads.map(call, *zip(*private, strict=True)), strict=True))


@pytest.mark.long
def test_every_documented_response_occurs_and_validates(make_site, cluster, tmp_path):
    settings = {"row_cap": 4, "daily_limit": 2, "attachment_dir": tmp_path}
    site, witness = make_site(shop.SCHEMA + UNTIDY, shop.WITH_ATTACHMENTS, **settings), Witness()
    site.start_web()
    person = witness.watch(site.sign_in(subjects=["user:1", "user:404"]))
    stranger, nobody = witness.watch(site.sign_in("stranger")), witness.watch(site.client())
    with ThreadPoolExecutor(8) as threads:
        slow = threads.submit(never_finish_a_body, site, witness)
        assert nobody.get("/api/openapi.json").json() == DESCRIPTION
        send_bodies(stranger)
        export = live_through_every_state(site, person)

        assert set(call_every_operation(nobody, export["id"], threads).values()) == {401}
        for export_id in (export["id"], uuid.uuid4()):
            statuses = call_every_operation(stranger, export_id, threads)
            assert {status for (_, path), status in statuses.items() if "{id}" in path} == {404}
        foreign = {"Origin": "https://elsewhere.example"}
        assert (
            person.post(f"/api/exports/{export['id']}/cancel", headers=foreign).status_code == 403
        )
        bearer = api_token()
        assert [nobody.get("/api/exports", headers=bearer).status_code for _ in "12"] == [200, 401]

        with database_closed(site, cluster):
            assert set(call_every_operation(person, export["id"], threads).values()) == {503}
        slow.result()

    assert witness.seen == {
        (*key, status) for key, operation in OPERATIONS.items() for status in operation["responses"]
    }
