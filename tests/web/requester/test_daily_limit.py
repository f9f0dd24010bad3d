import re

import pytest

SENTENCE = re.compile(r"You can ask again on [^.]*, (\d\d:\d\d)\sUTC")


@pytest.fixture(scope="module")
def site(make_module_site):
    site = make_module_site(daily_limit=1)
    site.start_web()
    return site


@pytest.mark.parametrize(
    ("asked_at", "shown"), [("00:00.5", "01"), ("00:30", "01"), ("00:59.5", "01"), ("01:00", "02")]
)
def test_the_drawer_and_the_refusal_name_the_first_minute_that_works(site, asked_at, shown):
    client = site.sign_in(asked_at)
    export = client.ask()
    client.post(f"/api/exports/{export['id']}/cancel")
    site.sql(
        "UPDATE provibr.exports SET counts_today = true,"
        " requested_at = date_trunc('hour', now() - interval '1 hour') + %s::interval"
        " WHERE id = %s",
        f"00:{asked_at}",
        export["id"],
    )
    refusal = client.post("/exports", data={"subject": "user:1"}, headers={"Accept": "text/html"})
    assert refusal.status_code == 429
    (time,) = {SENTENCE.search(page.text)[1] for page in (refusal, client.get("/"))}
    assert time.endswith(f":{shown}")
