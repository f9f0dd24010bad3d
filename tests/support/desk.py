"""A member of staff at the trail's pages, who reads and sends forms as a browser would."""

import html
import re
import uuid
from datetime import timedelta
from html.parser import HTMLParser

from markupsafe import Markup

UUID = "[0-9a-f-]{36}"


class _Forms(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.fields, self.buttons = {}, {}
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self._action = given["action"]
            self.fields[self._action], self.buttons[self._action] = {}, 0
        elif tag == "button" and given.get("type") != "button":
            self.buttons[self._action] += 1
        elif tag == "select":
            self._select = given["name"]
        elif tag == "option" and "value" in given:
            if "selected" in given or self._select not in self.fields[self._action]:
                self.fields[self._action][self._select] = given["value"]
        elif tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            self.fields[self._action][given["name"]] = given.get("value", "on")


def forms(page):
    """What each of the trail's forms would send untouched, by its action."""
    parsed = _Forms(page.text)
    assert set(parsed.buttons.values()) <= {0, 1}, "Enter must have only one button to press."
    return {action: fields for action, fields in parsed.fields.items() if "/trail" in action}


def text(page):
    main = re.search("<main>(.*?)</main>", page.text, re.DOTALL)[1]
    return Markup(re.sub("<(td|dd)", r" <\1", main)).striptags()


def alert(page):
    return Markup(re.search('role="alert">(.*?)</p>', page.text, re.DOTALL)[1]).striptags()


def done(page):
    """What the page confirms."""
    found = re.search(r'data-done="(\w+)"', page.text)
    return found and found[1]


def listed_cases(page):
    assert page.status_code == 200, page.text
    return re.findall(f'href="/trail/cases/({UUID})"', page.text)


class Desk:
    def __init__(self, site, sub="agent", role="support", **claims):
        self.site = site
        self.client = site.sign_in(sub, [], role=role, **claims)
        self.client.headers["Accept"] = "text/html"
        self.get, self.post = self.client.get, self.client.post

    def customer(self, subjects=("user:2",), **claims):
        """Someone new. With a row cap of 4, user 2 is complete and user 1 is cut."""
        client = self.site.sign_in(sub := f"c-{uuid.uuid4().hex[:8]}", subjects, **claims)
        client.sub = sub
        return client

    def send(self, page, action, **typed):
        """Fills in the form whose action ends so. `page` is a path, or a page that is open."""
        page = self.get(page) if isinstance(page, str) else page
        (found,) = [path for path in forms(page) if path.endswith(action)]
        return self.post(found, data=forms(page)[found] | {"reason": "Ticket 1"} | typed)

    def hold(self, requester, **typed):
        return self.send(
            self.get("/trail/holds", params={"requester": requester}), "/holds", **typed
        )

    def confirming(self, requester, id="2", kind="user"):
        return self.get("/trail/request", params={"kind": kind, "id": id, "requester": requester})

    def request(self, requester, id="2", **typed):
        """The id of the export, or of the case if it starts none."""
        page = self.send(self.confirming(requester, id), "/request", **typed)
        assert page.status_code == 200, alert(page)
        return page.url.rsplit("/", 1)[1]

    def case_of(self, export):
        statement = (
            "SELECT c.*, c.id::text FROM provibr.case_status c"
            " JOIN provibr.exports e ON e.case_id = c.id WHERE e.id = %s"
        )
        return self.site.sql(statement, export if isinstance(export, str) else export["id"])[0]

    def case(self, case_id):
        return self.site.sql("SELECT * FROM provibr.case_status WHERE id = %s", case_id)[0]

    def days_ago(self, days):
        today = self.site.sql("SELECT (now() AT TIME ZONE 'UTC')::date AS today")[0]["today"]
        return today - timedelta(days=days)

    def age(self, case_id, days):
        """As if all that the case has on record had happened so much earlier."""
        self.site.sql(
            "WITH c AS (SELECT %s::uuid AS id, %s AS age),"
            " v AS (UPDATE provibr.case_events SET at = at - age FROM c WHERE case_id = c.id)"
            " UPDATE provibr.cases SET opened_at = opened_at - age, asked_at = asked_at - age,"
            " received_at = received_at - age FROM c WHERE cases.id = c.id",
            *(case_id, timedelta(days=days)),
        )

    def attention(self):
        return listed_cases(self.get("/trail/attention"))

    def diagnosis(self, export):
        """Its code, and the reply to paste."""
        page = self.get(f"/trail/{export['id']}").text
        reply = html.unescape(re.search(r'id="reply"[^>]*>(.*?)</textarea>', page, re.DOTALL)[1])
        assert len(reply) > 20
        return re.search(r'data-diagnosis="(\w+)"', page)[1], reply
