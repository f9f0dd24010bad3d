import pytest

from tests.support.proof import ORDERS, Download, verdict_on


@pytest.mark.long
def test_the_verify_page_opens_in_an_outage_but_proves_no_maker(
    own_cluster, make_site, page, tmp_path
):
    site = make_site(database_url=own_cluster.url()).start()
    download = Download.of(site, site.build(), tmp_path / "download")
    files = (download.archive, download.receipt, download.signature)
    own_cluster.stop()
    page.goto(f"{site.url}/verify")
    verdict, text = verdict_on(page, *files)
    assert verdict == "intact"
    assert text.startswith("We could not reach our records")
    download.alter(lambda bag: bag.put(ORDERS, b"").pack())
    assert verdict_on(page, *files)[0] == "altered"
    own_cluster.start()
