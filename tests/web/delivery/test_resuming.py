"""A transfer may take several requests, and is still recorded once."""

import hashlib
from datetime import timedelta

import pytest
import requests

from tests.support.faults import Download, open_transfer
from tests.support.transfers import LARGE, flip_a_bit, hide_the_change, take_new_link
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long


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
    assert '/retry"' in owner.get("/").text
    end_in(site, export, timedelta(minutes=1))
    headers = {"Range": f"bytes={len(download.content)}-", "If-Range": f'"{export["sha256"]}"'}
    owner.get(address, headers={"Range": "bytes=0-0"})
    assert 540 < seconds_left(site, export) <= 600
    rest = owner.get(address, headers=headers)
    assert hashlib.sha256(download.content + rest.content).hexdigest() == export["sha256"]
    owner.wait(export, link="sent")
    assert len(owner.get(address).content) == export["size"]
    assert story(site, export) == ["download_started", "all_bytes_sent"]


def test_a_resume_that_ends_before_the_first_response_is_a_delivery(site, owner):
    export = owner.ready(id=LARGE)
    address = open_transfer(owner, export)
    with Download(owner, export, address) as hanging:
        hanging.read_up_to(1_000_000)
        owner.get(address, headers={"Range": "bytes=900000-"})
    owner.wait(export, link="sent")
    assert story(site, export) == ["download_started", "all_bytes_sent"]


def test_the_first_and_the_last_bytes_do_not_vouch_for_the_rest(site, owner):
    export = owner.ready()
    address = open_transfer(owner, export)
    for wanted in ("0-99", "-22"):
        assert owner.get(address, headers={"Range": f"bytes={wanted}"}).status_code == 206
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
    assert owner.status(export)["transfer_url"] is None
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


def test_damage_never_arrives_whole_in_parts_either(site, owner):
    export = owner.ready(id=LARGE)
    flip_a_bit(site.file(export))
    hide_the_change(site, export)
    address = open_transfer(owner, export)
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        owner.get(address, headers={"Range": f"bytes={export['size'] // 2}-"})
    wait_for(lambda: "file_damaged" in site.events(export["id"]))
    assert owner.get(address).status_code == 410
