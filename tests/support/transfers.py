"""What the tests of downloads share."""

SMALL, LARGE = "1", "3"


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 3] ^= 1
    path.write_bytes(content)


def hide_the_change(site, export):
    """As if the disk had rotted: the file's metadata is what the worker recorded."""
    statement = "UPDATE provibr.exports SET file_changed_ns = %s WHERE id = %s"
    site.sql(statement, site.file(export).stat().st_ctime_ns, export["id"])


def break_transfer(site, owner, export):
    """Spends the link, takes one byte, and does not come back in time for the rest."""
    assert owner.download(owner.status(export), headers={"Range": "bytes=0-0"}).status_code == 206
    owner.wait(export, link="broken")
    site.sql(
        "UPDATE provibr.links SET transfer_ends_at = now() WHERE export_id = %s"
        " AND transfer = 'broken' RETURNING provibr.record_unfinished(id, 'expired')",
        export["id"],
    )


def take_new_link(owner, export):
    assert owner.wait(export, link="broken")["may_renew_link"]
    assert owner.post(f"/api/exports/{export['id']}/new-link").status_code == 202
