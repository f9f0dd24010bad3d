"""A help desk whose notes must be reviewed, and what a reviewer does."""

import html
import re
import unicodedata
import uuid
from urllib.parse import unquote

from tests.support.archive import Archive
from tests.support.waiting import wait_for

SCHEMA = """
CREATE TABLE customers (id int PRIMARY KEY, name text, email text, phone text);
INSERT INTO customers VALUES (1, 'Ada', 'ada@example.com', '+44 20 7946 0001'),
  (2, 'Ben', 'ben@example.com', NULL);
CREATE TABLE notes (id int PRIMARY KEY, customer_id int REFERENCES customers,
  written_on date DEFAULT '2026-06-01', note text, topic text DEFAULT 'unmarked topic');
INSERT INTO notes (id, customer_id, note) VALUES
  (1, 1, 'Zoë Quenby says that Ada was rude.'), (2, 1, 'Paid on time.'), (3, 1, 'Paid on time.'),
  (4, 1, 'Ask zq@example.org on 020 7946 0958, not ada@example.com on 020 7946 0001.'),
  (5, 2, NULL), (6, 2, ' ');
"""
CATALOG = """
[subject.user]
table = "customers"
key = "id"
label = "name"

[section.customers]
table = "customers"
columns = ["id", "name", "email", "phone"]
rows.user = "id = :subject"

[section.notes]
table = "notes"
columns = ["id", "customer_id", "written_on", "note", "topic"]
rows.user = "customer_id = :subject"
review = ["note"]
"""
NAME = "Zoë Quenby"
MARK = "█████"


def reviewer(site, sub="reviewer", subjects=(), **claims):
    return site.sign_in(sub, subjects, **{"role": "reviewer", **claims})


class Review:
    """An export that has come to be in review, with its requester and a reviewer."""

    def __init__(self, site, kind="user", id="1", **claims):
        self.site, self.sub = site, str(uuid.uuid4())
        self.owner = site.sign_in(self.sub, [f"{kind}:{id}"], **claims)
        self.reviewer = reviewer(site)
        self.export = self.owner.ask(kind, id)
        self.id, self.path = self.export["id"], f"/trail/{self.export['id']}"
        wait_for(lambda: self.state() not in ("queued", "collecting", "packaging"), 120)
        assert self.state() == "in_review", site.row(self.id)["reason"]

    def state(self):
        return self.site.row(self.id)["state"]

    def post(self, action, by=None, **form):
        form = {"reason": "other_person", **form}
        return (by or self.reviewer).post(f"{self.path}/{action}", form, allow_redirects=False)

    def do(self, action, by=None, **form):
        answer = self.post(action, by, **form)
        assert answer.status_code == 303, answer.text

    def page(self, name="review"):
        answer = self.reviewer.get(f"{self.path}/{name}")
        assert answer.status_code == 200, answer.text
        return answer.text

    def item(self, text):
        """The id of the first marked value that has this text."""
        items = re.findall(r'<article id="v(\w+)"(.*?)</article>', self.page(), re.DOTALL)
        return next(
            id for id, markup in items if text in html.unescape(re.sub("<.*?>", "", markup))
        )

    def downloaded(self):
        export = self.owner.wait(self.export, 120)
        assert export["state"] == "ready", export["reason"]
        return Archive(self.owner.download(export).content)

    def released(self, reason="Read it all."):
        self.do("release", reason=reason)
        return self.downloaded()

    def wait_until_nothing_is_held(self):
        wait_for(lambda: "held_file_deleted" in self.site.events(self.id))
        for table in ("held_files", "strikes"):
            assert not self.site.sql(f"SELECT 1 FROM provibr.{table} WHERE export_id = %s", self.id)
        kept = {name for name in self.site.files() if name.startswith(self.id)}
        assert kept == {self.site.row(self.id)["file_name"]} - {None}


def plainly(content):
    """Bytes as a determined reader would search them, without Provibr's own code."""
    text = content.replace(b"\0", b"").decode(errors="replace")
    for _ in range(2):
        text = re.sub(r"\\+u([0-9a-fA-F]{4})", lambda found: chr(int(found[1], 16)), text)
        text = html.unescape(unquote(text))
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()


def every_table(site):
    tables = site.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'provibr'")
    rows = (site.sql(f"SELECT * FROM provibr.{each['tablename']}") for each in tables)
    return "\n".join(map(str, rows))
