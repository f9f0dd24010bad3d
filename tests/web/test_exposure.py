"""What web does by default about the addresses that it is reached at."""

from http.cookies import SimpleCookie

import pytest

from tests.support.site import METRICS_TOKEN, Client, assertion, free_port


@pytest.fixture(scope="module")
def site(make_module_site):
    site = make_module_site()
    site.start_web()
    return site


def hand_off(client, path="/session", **headers):
    form = {"assertion": assertion()}
    return client.post(path, data=form, headers=headers, allow_redirects=False)


@pytest.mark.parametrize(
    ("public_url", "name", "hsts"),
    [
        (None, "provibr_session", None),
        ("https://localhost", "__Host-provibr_session", None),
        ("https://data.example", "__Host-provibr_session", "max-age=31536000; includeSubDomains"),
        ("https://shop.example/data", "__Secure-provibr_session", "max-age=31536000"),
    ],
)
def test_the_cookie_and_hsts_follow_the_public_url(site, public_url, name, hsts):
    port, prefix = free_port(), "/data" if name.startswith("__Secure") else ""
    web = site.spawn("web", "--port", port, public_url=public_url, metrics_token=None)
    web.wait_for_log("Serving")
    client = Client(f"http://127.0.0.1:{port}")
    # A proxy may pass the prefix on or take it off.
    for path in ("/session", f"{prefix}/session"):
        response = hand_off(client, path)
        assert response.headers["Location"] == f"{prefix}/"
    cookie = SimpleCookie(response.headers["Set-Cookie"])[name]
    flags = [cookie[key] for key in ("path", "domain", "httponly", "samesite")]
    assert (flags, bool(cookie["secure"])) == ([prefix or "/", "", True, "Lax"], bool(public_url))
    schemes = client.get("/api/openapi.json").json()["components"]["securitySchemes"]
    assert schemes["session"]["name"] == name

    for sent in ("provibr_session", "__Host-provibr_session", "__Secure-provibr_session"):
        response = client.get("/api/exports", headers={"Cookie": f"{sent}={cookie.value}"})
        assert response.status_code == (200 if sent == name else 401)
        assert response.headers.get("Strict-Transport-Security") == hsts
    ended = client.post("/session/end", headers={"Cookie": f"{name}={cookie.value}"})
    removal = SimpleCookie(ended.headers["Set-Cookie"])[name]
    assert (removal["max-age"], removal["secure"]) == ("0", cookie["secure"])
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    web.stop()


def test_web_does_not_start_for_other_machines_without_a_public_url(site):
    for refused in (
        site.run("web", "--host", "0.0.0.0", "--port", 0),
        site.run("web", "--port", 0, sign_in_url="https://shop.example/sign-in"),
    ):
        assert (refused.returncode, "Set PROVIBR_PUBLIC_URL" in refused.stderr) == (1, True)


@pytest.mark.parametrize(
    "headers",
    [{"X-Forwarded-Proto": "https"}, {"Forwarded": "proto=https"}, {"Host": "shop.example"}],
)
def test_web_does_not_answer_a_proxy_without_a_public_url(site, headers):
    refused = hand_off(site.client(), **headers)
    assert (refused.status_code, refused.headers.get("Set-Cookie")) == (503, None)
    assert "Set PROVIBR_PUBLIC_URL" in refused.json()["detail"]


@pytest.mark.parametrize(("host", "status"), [("localhost", 200), ("[::1]:1", 200), ("a:b", 400)])
def test_any_name_of_this_machine_needs_no_public_url(site, host, status):
    assert site.client().get("/healthz", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("fetch_site", [None, "same-site"])
@pytest.mark.parametrize("path", ["/session", "/session/end"])
def test_with_no_host_origin_only_our_own_may_hand_off(site, path, fetch_site):
    sibling = {"Origin": "http://127.0.0.1:8", "Sec-Fetch-Site": fetch_site}
    refused = hand_off(site.client(), path, **sibling)
    assert refused.status_code == 403 and "Access-Control-Allow-Origin" not in refused.headers
    assert hand_off(site.client(), path, Origin=site.url).status_code in (204, 303)


def test_metrics_need_their_token(site):
    for token in ("", METRICS_TOKEN[:-1], assertion(), "é"):
        refused = site.sign_in().get("/metrics", headers={"Authorization": f"Bearer {token}"})
        assert refused.status_code == 401 and "provibr_workers" not in refused.text
    assert "provibr_workers" in site.metrics().text
