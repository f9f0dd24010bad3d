import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.closing import database_closed
from tests.support.waiting import wait_for


def metrics(site):
    response = site.metrics()
    assert response.headers["Content-Type"].startswith("text/plain")
    return {
        ":".join([sample.name.removeprefix("provibr_"), *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }


def test_health_tells_of_workers_and_the_directory(site, tmp_path):
    def health():
        response = site.client().get("/healthz")
        assert response.status_code == 200
        return response.json()

    site.start_web()
    assert health() == {"database": True, "workers": 0, "directory_shared": None}
    assert set(metrics(site).values()) == {0}
    site.start_worker()
    assert health() == {"database": True, "workers": 1, "directory_shared": True}
    site.start_worker(export_dir=tmp_path)
    assert health() == {"database": True, "workers": 2, "directory_shared": False}


@pytest.mark.long
def test_health_fails_while_the_database_is_away_and_recovers(site, cluster):
    site.start_web()
    with database_closed(site, cluster):
        assert site.client().get("/healthz").status_code == 503
    wait_for(lambda: site.client().get("/healthz").status_code == 200)


def test_metrics_have_the_right_values_and_name_nobody(make_site):
    site = make_site(row_cap=4).start()
    site.sign_in("PRIVATE-sub", name="PRIVATE-name", email="PRIVATE@example.com")
    cut, whole = site.build(requester="PRIVATE-sub"), site.build("org")
    assert site.build(id="404")["state"] == "failed"
    with site.gate() as reached:
        held = site.queue(requester="PRIVATE-sub")
        reached()
        assert {"workers": 1, "exports_building": 1}.items() <= metrics(site).items()
    ready = [cut, whole, site.wait(held)]
    wait_for(lambda: not site.sql("SELECT 1 FROM provibr.notices"))
    site.worker.stop()

    age = "UPDATE provibr.exports SET {} = now() - interval '10 minutes' WHERE id = %s"
    site.sql(age.format("requested_at"), site.queue())
    site.sql(age.format("file_expires_at"), whole["id"])
    notice = "INSERT INTO provibr.notices (export_id, channel, attempts) VALUES (%s, 'mail', 1)"
    site.sql(notice, cut["id"])

    figures = metrics(site)
    assert 600 <= figures.pop("queue_age_seconds") < 700
    seconds = sorted((row["ended_at"] - row["requested_at"]).total_seconds() for row in ready)
    assert figures == {
        "exports_in_review": 0,
        "workers_with_invalid_catalog": 0,
        "workers_with_changing_catalog": 0,
        "workers": 0,
        "exports_queued": 1,
        "exports_building": 0,
        "exports_ready_24h": 3,
        "exports_failed_24h": 1,
        "exports_with_open_checks_24h": 2,
        "overdue_files": 1,
        "delayed_notices": 1,
        "export_duration_seconds:50": pytest.approx(seconds[1]),
        "export_duration_seconds:95": pytest.approx(seconds[2]),
        "export_duration_seconds:100": pytest.approx(seconds[2]),
    }
    shown = site.metrics().text + site.client().get("/healthz").text
    for private in ("PRIVATE", "Owner", str(cut["id"]), cut["sha256"], str(site.exports)):
        assert private not in shown
