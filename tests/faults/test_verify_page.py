import pytest

from tests.support.proof import Download, verdict_on


@pytest.mark.long
def test_the_verify_page_opens_in_an_outage_and_gives_no_verdict(
    own_cluster, make_site, page, tmp_path
):
    site = make_site(database_url=own_cluster.url()).start()
    download = Download.of(site, site.build(), tmp_path / "download")
    files = (download.archive, download.receipt, download.signature)
    own_cluster.stop()
    page.goto(f"{site.url}/verify")
    verdict, text = verdict_on(page, *files)
    assert verdict == "unreachable"
    assert text.startswith("We could not reach our records")
    own_cluster.start()
