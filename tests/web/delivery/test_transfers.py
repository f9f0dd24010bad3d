import hashlib
import signal
import subprocess
import time
import uuid
from contextlib import ExitStack, suppress
from datetime import timedelta

import psutil
import pytest
import requests

from tests.support import shop
from tests.support.faults import LARGE_USER, QUICK, Download, open_transfer
from tests.support.site import free_port
from tests.support.waiting import wait_for

SMALL, LARGE = "1", "3"
sizes = pytest.mark.parametrize("subject", [SMALL, LARGE], ids=["small", "large"])


@pytest.fixture(scope="module")
def site(make_module_site):
    return make_module_site(shop.SCHEMA + LARGE_USER, **QUICK, daily_limit=1).start()


@pytest.fixture
def owner(site):
    return site.sign_in(str(uuid.uuid4()), ["user:1", "user:3"])


def assert_delivered(site, owner, export):
    content = owner.post(owner.status(export)["download_url"]).content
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


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 3] ^= 1
    path.write_bytes(content)


def hide_the_change(site, export):
    """As if the disk had rotted: the file's metadata is what the worker recorded."""
    statement = "UPDATE provibr.exports SET file_changed_ns = %s WHERE id = %s"
    site.sql(statement, site.file(export).stat().st_ctime_ns, export["id"])


def take_new_link(owner, export):
    assert owner.wait(export, link="broken")["may_renew_link"]
    assert owner.post(f"/api/exports/{export['id']}/new-link").status_code == 202


@sizes
def test_a_connection_dropped_at_40_percent_is_recorded_and_earns_a_new_link(site, owner, subject):
    export = owner.ready(id=subject)
    with Download(owner, export) as download:
        download.read_up_to(export["size"] * 4 // 10)
    take_new_link(owner, export)
    assert "transfer_broken" in site.events(export["id"])
    assert site.row(export["id"])["delivered_at"] is None
    assert owner.post(export["download_url"]).status_code == 410
    assert_delivered(site, owner, export)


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
        lambda link: owner.post(link["download_url"]).content,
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
        assert owner.post(export["download_url"]).status_code == 503
    else:
        with pytest.raises(requests.exceptions.ChunkedEncodingError):
            owner.post(export["download_url"])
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
def test_a_reset_between_the_headers_and_a_small_body_is_never_a_delivery(site, owner):
    export = owner.ready("user", SMALL)
    # The moment lasts a fraction of a millisecond, so each try resets a little later.
    for microseconds in range(0, 1000, 10):
        with Download(owner, owner.wait(export, link="live")) as download:
            download.reset_on_closing()
            moment = time.perf_counter() + microseconds / 1e6
            while time.perf_counter() < moment:
                pass
        wait_for(lambda: owner.status(export)["link"] != "started")
        site.sql("SELECT provibr.add_link(%s, 'support')", export["id"])
    assert "all_bytes_sent" not in site.events(export["id"])


@pytest.mark.long
def test_receivers_that_stall_hold_up_nobody_and_leave_nothing_open(site, owner):
    def open_archives():
        return sum(file.path.endswith(".zip") for file in psutil.Process(site.web.pid).open_files())

    stalled, other = owner.ready(id=LARGE), owner.ready(id=SMALL)
    address = open_transfer(owner, stalled)
    with ExitStack() as downloads:
        # More than the event loop has threads, and so more than one transfer may have.
        for number in range(1, 34):
            downloads.enter_context(Download(owner, stalled, address))
            if number % 16 == 0:
                assert owner.get(address).status_code == 429
                site.sql("UPDATE provibr.links SET responses_running = 0")
        assert_delivered(site, owner, other)
        assert open_archives() >= 33
    owner.wait(stalled, link="broken")
    wait_for(lambda: open_archives() == 0)


def story(site, export):
    """What the trail says from the first download on, without the refusals."""
    events = site.events(export["id"])
    told = events[events.index("download_started") :]
    return [event for event in told if not event.startswith(("refused", "notice"))]


def seconds_left(site, export):
    statement = "SELECT transfer_ends_at - now() AS left FROM provibr.links WHERE export_id = %s"
    return site.sql(statement, export["id"])[0]["left"].total_seconds()


def end_in(site, export, interval):
    statement = "UPDATE provibr.links SET transfer_ends_at = now() + %s WHERE export_id = %s"
    site.sql(statement, interval, export["id"])


def test_a_transfer_resumes_where_it_broke_and_tells_one_story(site, owner):
    export = owner.ready(id=LARGE)
    address = open_transfer(owner, export)
    with Download(owner, export, address) as download:
        download.read_up_to(export["size"] * 4 // 10)
    owner.wait(export, link="broken")
    assert "Did not arrive? Try again" in owner.get("/").text
    end_in(site, export, timedelta(minutes=1))
    headers = {"Range": f"bytes={len(download.content)}-", "If-Range": f'"{export["sha256"]}"'}
    rest = owner.get(address, headers=headers)
    assert hashlib.sha256(download.content + rest.content).hexdigest() == export["sha256"]
    owner.wait(export, link="sent")
    assert 540 < seconds_left(site, export) <= 600
    assert len(owner.get(address).content) == export["size"]
    assert story(site, export) == ["download_started", "all_bytes_sent"]


@pytest.mark.long
def test_a_resume_that_ends_before_the_first_response_is_a_delivery(site, owner):
    export = owner.ready(id=LARGE)
    address = open_transfer(owner, export)
    with Download(owner, export, address) as hanging:
        hanging.read_up_to(1_000_000)
        owner.get(address, headers={"Range": "bytes=900000-"})
    owner.wait(export, link="sent")
    assert story(site, export) == ["download_started", "all_bytes_sent"]


def test_a_look_at_the_tail_does_not_vouch_for_the_rest(site, owner):
    export = owner.ready()
    address = open_transfer(owner, export)
    with Download(owner, export, address) as download:
        download.read_up_to(100)
    owner.wait(export, link="broken")
    assert len(owner.get(address, headers={"Range": "bytes=-22"}).content) == 22
    owner.wait(export, link="broken")
    assert site.row(export["id"])["delivered_at"] is None


def test_ranges_follow_the_standard_and_a_part_is_no_delivery(site, owner):
    export = owner.ready()
    address, size, whole = (
        open_transfer(owner, export),
        export["size"],
        site.file(export).read_bytes(),
    )
    head = owner.head(address).headers
    assert (head["Accept-Ranges"], head["Content-Length"]) == ("bytes", str(size))
    for asked, first, last in (
        ("0-0", 0, 0),
        ("-5", size - 5, size - 1),
        (f"9-{size + 9}", 9, size - 1),
    ):
        part = owner.get(address, headers={"Range": f"bytes={asked}", "If-Match": head["ETag"]})
        assert (part.status_code, part.content) == (206, whole[first : last + 1])
        assert part.headers["Content-Range"] == f"bytes {first}-{last}/{size}"
    beyond = owner.get(address, headers={"Range": f"bytes={size}-"})
    assert (beyond.status_code, beyond.headers["Content-Range"]) == (416, f"bytes */{size}")
    assert owner.get(address, headers={"Range": "bytes=-0"}).status_code == 416
    assert owner.get(address, headers={"If-Match": '"other"'}).status_code == 412
    owner.wait(export, link="broken")
    owner.get(address, headers={"Range": "bytes=1-8"})
    owner.wait(export, link="sent")
    for ignored in (
        {"Range": "bytes=5-", "If-Range": '"other"'},
        {"Range": "bytes=0-1,5-6"},
        {"Range": "bytes=5-2"},
    ):
        answer = owner.get(address, headers=ignored)
        assert (answer.status_code, answer.content) == (200, whole)


def test_a_transfer_that_was_never_finished_ends_as_broken_once(site, owner):
    export = owner.ready()
    address = open_transfer(owner, export)
    for _ in range(2):
        owner.get(address, headers={"Range": "bytes=0-704"})
    owner.wait(export, link="broken")
    assert story(site, export) == ["download_started"]
    end_in(site, export, timedelta(0))
    assert owner.get(address).status_code == 410
    assert "Did not arrive" not in owner.get("/").text
    wait_for(lambda: story(site, export) == ["download_started", "transfer_broken"])
    trail = site.support().get(f"/trail/{export['id']}").text
    assert "About 705 bytes of" in trail and "arrived is not known" in trail
    take_new_link(owner, export)
    assert story(site, export) == ["download_started", "transfer_broken", "link_renewed"]


def test_a_transfer_never_outlasts_its_link(site, owner):
    export = owner.ready()
    statement = "UPDATE provibr.links SET expires_at = now() + '1 minute' WHERE export_id = %s"
    site.sql(statement, export["id"])
    owner.get(open_transfer(owner, export))
    owner.wait(export, link="sent")
    assert seconds_left(site, export) <= 60


@pytest.mark.long
def test_damage_never_arrives_whole_in_parts_either(site, owner):
    export = owner.ready(id=LARGE)
    flip_a_bit(site.file(export))
    hide_the_change(site, export)
    address = open_transfer(owner, export)
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        owner.get(address, headers={"Range": f"bytes={export['size'] // 2}-"})
    wait_for(lambda: "file_damaged" in site.events(export["id"]))
    assert owner.get(address).status_code == 410


STOPS = {
    "revoked": "SELECT provibr.revoke_link(id, 'agent', 'Stolen')",
    "replaced": "SELECT provibr.issue_link(id, 'agent', 'Lost')",
    "file_deleted": "SELECT provibr.ask_deletion(id)",
    "signed_out": "SELECT provibr.sign_out(requester)",
    "forgotten": "SELECT provibr.forget('nothing', '0', requester)",
}


@pytest.mark.parametrize(
    ("has_field", "ways"),
    [
        pytest.param(True, ["forgotten"], id="one way"),
        pytest.param(True, STOPS, id="browser", marks=pytest.mark.long),
        pytest.param(False, STOPS, id="program", marks=pytest.mark.long),
    ],
)
def test_each_way_of_ending_access_stops_it_in_mid_stream(site, has_field, ways):
    people = {why: site.sign_in(str(uuid.uuid4()), ["user:3"]) for why in ways}
    asked = {why: person.ask(id=LARGE) for why, person in people.items()}
    with ExitStack() as running:
        started = {}
        for why, person in people.items():
            export = person.wait(asked[why])
            address = open_transfer(person, export) if has_field else None
            started[why] = export, address, running.enter_context(Download(person, export, address))
            site.sql(f"{STOPS[why]} FROM provibr.exports WHERE id = %s", export["id"])
        for why, (export, address, download) in started.items():
            site.web.wait_for_log(f"export={export['id']} transfer broken")
            with suppress(ConnectionResetError):
                download.read_up_to(export["size"])
            assert len(download.content) < export["size"] / 2
            assert not address or people[why].get(address).status_code in (401, 410)
            ends = site.sql(
                "SELECT kind, detail ->> 'why' AS why FROM provibr.events"
                " WHERE export_id = %s AND kind ~ '^transfer|^all_bytes'",
                export["id"],
            )
            cause = "file_deleted" if why == "forgotten" else why
            assert ends == [{"kind": "transfer_stopped", "why": cause}]
