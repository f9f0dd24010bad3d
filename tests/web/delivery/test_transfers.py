"""A transfer is recorded as what it was, and a broken one costs no export."""

import hashlib
import signal
import subprocess
import uuid
from contextlib import ExitStack, suppress

import psutil
import pytest
import requests

from tests.support.faults import Download, open_transfer
from tests.support.site import free_port
from tests.support.transfers import LARGE, SMALL, flip_a_bit, hide_the_change, take_new_link
from tests.support.waiting import wait_for

sizes = pytest.mark.parametrize("subject", [SMALL, LARGE], ids=["small", "large"])


def assert_delivered(site, owner, export):
    content = owner.download(owner.status(export)).content
    assert hashlib.sha256(content).hexdigest() == export["sha256"]
    owner.wait(export, link="sent")


def assert_replaced(site, owner, damaged):
    """The fault is ours, so a fresh export comes unasked, although the daily limit is one."""
    fresh = wait_for(lambda: owner.get("/api/exports").json()[:-1])[0]
    assert fresh["id"] != damaged["id"]
    assert_delivered(site, owner, owner.wait(fresh))
    assert "file_damaged" in site.events(damaged["id"])
    assert "all_bytes_sent" not in site.events(damaged["id"])
    assert site.row(damaged["id"])["delivered_at"] is None


@pytest.mark.long
def test_a_connection_dropped_at_40_percent_is_recorded_and_earns_a_new_link(site, owner):
    export = owner.ready(id=LARGE)
    with Download(owner, export) as download:
        download.read_up_to(export["size"] * 4 // 10)
    take_new_link(owner, export)
    assert "transfer_broken" in site.events(export["id"])
    assert site.row(export["id"])["delivered_at"] is None
    assert owner.download(export).status_code == 410
    assert_delivered(site, owner, export)


@pytest.mark.parametrize("form", [{"transfer": "a"}, {}], ids=["browser", "program"])
def test_a_file_that_was_lost_after_it_left_can_be_had_until_the_links_deadline(site, owner, form):
    export = owner.ready()
    owner.post(export["download_url"], data=form, stream=True).close()
    wait_for(lambda: owner.status(export)["link"] != "started")
    assert owner.get(owner.status(export)["transfer_url"]).status_code == 200
    now = owner.wait(export, link="sent")
    # No new link, and no new export today. It is still open after another try.
    assert not now["may_renew_link"]
    assert owner.post(f"/api/exports/{export['id']}/again").status_code == 429
    assert hashlib.sha256(owner.get(now["transfer_url"]).content).hexdigest() == export["sha256"]
    (link,) = site.sql("SELECT * FROM provibr.links WHERE export_id = %s", export["id"])
    assert link["transfer_ends_at"] == link["expires_at"]
    assert '/retry"' in owner.get("/").text
    assert site.events(export["id"]).count("all_bytes_sent") == 1
    elsewhere = site.sign_in(site.row(export["id"])["requester"])
    assert elsewhere.status(export)["transfer_url"] is None


@pytest.mark.long
def test_a_programs_one_response_can_be_resumed(site, owner):
    export = owner.ready(id=LARGE)
    with owner.post(export["download_url"], stream=True) as response:
        start = response.raw.read(100_000)
    address = owner.wait(export, link="broken")["transfer_url"]
    rest = owner.get(address, headers={"Range": "bytes=100000-"}).content
    assert hashlib.sha256(start + rest).hexdigest() == export["sha256"]
    owner.wait(export, link="sent")


@sizes
@pytest.mark.long
def test_a_whole_download_is_never_called_broken(site, owner, subject, require):
    export = owner.ready(id=subject)

    def hang_up_at_the_last_byte(link):
        with Download(owner, link) as download:
            download.read_up_to(export["size"])
        return download.content

    def curl(link):
        cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in owner.cookies)
        options = ["--silent", "--noproxy", "*", "--request", "POST", "--cookie", cookies]
        return subprocess.check_output([require("curl"), *options, link["download_url"]])

    clients = [
        hang_up_at_the_last_byte,
        curl,
        lambda link: owner.download(link).content,
    ]
    downloads = clients * (5 if subject == SMALL else 1)
    for download in downloads:
        assert hashlib.sha256(download(owner.status(export))).hexdigest() == export["sha256"]
        wait_for(lambda: owner.status(export)["link"] != "started")
        assert owner.status(export)["link"] == "sent"
        site.sql("SELECT provibr.issue_link(%s, 'agent', 'Once more.')", export["id"])
    assert site.events(export["id"]).count("all_bytes_sent") == len(downloads)


@pytest.mark.parametrize(
    ("subject", "harm"),
    [
        (SMALL, lambda path: path.unlink()),
        (SMALL, lambda path: path.write_bytes(path.read_bytes()[:-1])),
        pytest.param(LARGE, flip_a_bit, marks=pytest.mark.long),
    ],
    ids=["gone", "shortened", "changed"],
)
def test_a_damaged_file_is_refused_and_replaced(site, owner, subject, harm):
    export = owner.ready(id=subject)
    harm(site.file(export))
    page = owner.get(export["download_url"], headers={"Accept": "text/html"})
    assert (page.status_code, "ready to download" in page.text) == (503, False)
    for form in ({}, {"transfer": "a"}):
        assert owner.post(export["download_url"], data=form).status_code == 503
    assert "download_started" not in site.events(export["id"])
    assert_replaced(site, owner, export)


@sizes
@pytest.mark.long
def test_damage_with_no_trace_in_the_metadata_never_arrives_whole(site, owner, subject):
    export = owner.ready(id=subject)
    flip_a_bit(site.file(export))
    hide_the_change(site, export)
    if subject == SMALL:
        assert owner.download(export).status_code == 503
    else:
        with pytest.raises(requests.exceptions.ChunkedEncodingError):
            owner.download(export)
    assert_replaced(site, owner, export)


@pytest.mark.long
def test_a_file_that_was_only_touched_is_delivered(site, owner):
    export = owner.ready(id=LARGE)
    site.file(export).touch()
    assert_delivered(site, owner, export)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM], ids=["kill", "term"])
@pytest.mark.long
def test_a_web_process_that_stops_in_mid_transfer_costs_no_export(site, owner, number):
    export, port = owner.ready(id=LARGE), free_port()
    doomed = site.spawn("web", "--port", port)
    doomed.wait_for_log("Serving")
    link = {"download_url": export["download_url"].replace(f":{site.port}/", f":{port}/")}
    with Download(owner, link), owner.get(f"http://127.0.0.1:{port}/events", stream=True):
        doomed.send_signal(number)
        # Neither the transfer nor the open stream holds it for long.
        assert doomed.wait(15) == (0 if number == signal.SIGTERM else -number)
    take_new_link(owner, export)
    assert_delivered(site, owner, export)


@pytest.mark.long
def test_receivers_that_stall_hold_up_nobody_and_leave_nothing_open(site, owner):
    def open_archives():
        return sum(file.path.endswith(".zip") for file in psutil.Process(site.web.pid).open_files())

    stalled, other = owner.ready(id=LARGE), owner.ready(id=SMALL)
    address = open_transfer(owner, stalled)
    before = psutil.Process(site.web.pid).memory_info().rss
    with ExitStack() as downloads:
        # More than the event loop has threads, and more than one transfer may have.
        for number in range(1, 34):
            downloads.enter_context(Download(owner, stalled, address))
            if number % 16 == 0:
                assert owner.get(address).status_code == 429
                site.sql("UPDATE provibr.links SET responses_running = 0")
        assert_delivered(site, owner, other)
        assert open_archives() >= 33
        assert psutil.Process(site.web.pid).memory_info().rss - before < 33 * 1_500_000
    owner.wait(stalled, link="broken")
    wait_for(lambda: open_archives() == 0)


STOPS = {
    "revoked": "SELECT provibr.revoke_link(id, 'agent', 'Stolen')",
    "replaced": "SELECT provibr.issue_link(id, 'agent', 'Lost')",
    "file_deleted": "SELECT provibr.ask_deletion(id)",
    "signed_out": "SELECT provibr.sign_out(requester)",
    "forgotten": "SELECT provibr.forget('nothing', '0', requester)",
}


@pytest.mark.parametrize(
    "ways", [["forgotten"], pytest.param(STOPS, marks=pytest.mark.long)], ids=["one", "all"]
)
def test_each_way_of_ending_access_stops_it_in_mid_stream(site, ways):
    people = {why: site.sign_in(str(uuid.uuid4()), ["user:3"]) for why in ways}
    asked = {why: person.ask(id=LARGE) for why, person in people.items()}
    with ExitStack() as running:
        started = {}
        for why, person in people.items():
            export = person.wait(asked[why])
            address = open_transfer(person, export)
            started[why] = export, address, running.enter_context(Download(person, export, address))
            site.sql(f"{STOPS[why]} FROM provibr.exports WHERE id = %s", export["id"])
        for why, (export, address, download) in started.items():
            site.web.wait_for_log(f"export={export['id']} transfer broken")
            with suppress(ConnectionResetError):
                download.read_up_to(export["size"])
            assert len(download.content) < export["size"] / 2
            assert people[why].get(address).status_code in (401, 410)
            ends = site.sql(
                "SELECT kind, detail ->> 'why' AS why FROM provibr.events"
                " WHERE export_id = %s AND kind ~ '^transfer|^all_bytes'",
                export["id"],
            )
            cause = "file_deleted" if why == "forgotten" else why
            assert ends == [{"kind": "transfer_stopped", "why": cause}]
