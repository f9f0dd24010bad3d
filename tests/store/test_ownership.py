"""A store belongs to one deployment."""

import uuid

import pytest

from provibr.db import connect
from provibr.errors import ExportFailure
from provibr.worker.sweep import sweep
from tests.support.stores import BUCKET, KEY, held_by, overwrite, stores_of


def assert_refused(second, first):
    result = second.run("worker", "--drain")
    assert (result.returncode, "belongs to another deployment" in result.stderr) == (1, True)
    assert second.run("expire").returncode == 0
    assert len(first.files()) == 1


def test_a_worker_of_a_second_database_refuses_the_directory(site, make_site):
    site.build()
    second = make_site(None, export_dir=site.exports)
    assert_refused(second, site)
    assert "belongs to another deployment" in second.run("doctor", "--role=worker").stdout


def test_a_marker_is_known_by_its_sign_or_as_an_earlier_release_recorded_it(site):
    with connect(site.database_url, "") as state, stores_of(site) as stores:
        own = stores.prepare(state)
        assert (site.sql("TABLE provibr.stores"), stores.prepare(state)) == ([], own)
        (site.exports / ".provibr-marker").write_text(str(earlier := uuid.uuid4()))
        with pytest.raises(ExportFailure, match="another deployment"):
            stores.prepare(state)
        site.sql("INSERT INTO provibr.stores VALUES (%s, %s)", earlier, str(site.exports))
        assert stores.prepare(state) == earlier


@pytest.mark.long
def test_in_a_bucket_the_sweep_touches_only_this_deployments_archives(site, make_site, s3):
    url, name = s3.new_url(), f"{uuid.uuid4()}-1.zip"
    second = make_site(None)
    with (
        connect(site.database_url, "") as state,
        connect(second.database_url, "") as second_state,
        stores_of(site, store=url, storage_key=KEY) as ours,
        stores_of(second, store=url, storage_key=KEY) as same,
        stores_of(second, store=f"{url}/below", storage_key=KEY) as below,
    ):
        ours.prepare(state)
        overwrite(ours.current, name, b"ours")
        with pytest.raises(ExportFailure, match="another deployment"):
            same.prepare(second_state)
        assert sweep(second_state, same).done == []

        below.prepare(second_state)
        overwrite(below.current, name, b"theirs")
        prefix = url.rpartition("/")[2]
        s3.put(f"{url}/{name}", b"an upload of the host's")
        s3.client.create_multipart_upload(Bucket=BUCKET, Key=f"{prefix}/film.mp4")
        assert sweep(state, ours).done == []
        site.sql("UPDATE provibr.policy SET file_ttl = '-2 hours'")
        assert sweep(state, ours).done == [f"stray file {name} deleted"]
        assert held_by(below.current) == [(name, False)]
        assert s3.client.head_object(Bucket=BUCKET, Key=f"{prefix}/{name}")
        assert s3.client.list_multipart_uploads(Bucket=BUCKET, Prefix=prefix)["Uploads"]


def expire_marker(s3, url):
    s3.client.delete_object(Bucket=BUCKET, Key=f"{url.rpartition('/')[2]}/.provibr-marker")


def test_a_running_worker_restores_the_marker_that_a_lifecycle_rule_deleted(site, s3):
    url = s3.new_url()
    with (
        connect(site.database_url, "") as state,
        stores_of(site, store=url, storage_key=KEY) as stores,
    ):
        identity = stores.prepare(state)
        expire_marker(s3, url)
        sweep(state, stores)
        assert stores.current.identity() == identity
        expire_marker(s3, url)
        assert stores.prepare(state) == identity


@pytest.mark.long
def test_a_bucket_without_its_marker_is_known_by_its_archives(make_site, s3):
    url = s3.new_url()
    site = make_site(store=url, storage_key=KEY)
    site.build()
    site.worker.stop()
    expire_marker(s3, url)
    site.sql("UPDATE provibr.exports SET file_expires_at = now()")
    assert "file not deleted" in site.run("expire", store=s3.new_url()).stderr
    assert "file deleted" in site.run("expire").stdout
