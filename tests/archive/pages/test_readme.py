"""What README.html says and tells its reader to run."""

import html
import json
import re
import shutil
import subprocess

import pytest

from provibr.config.resources import CHECKOUT
from tests.support import shop as sample
from tests.support.archive import Archive


@pytest.fixture(scope="module")
def shop(make_module_site):
    site = make_module_site()
    site.settings["public_url"] = site.url
    return site.start()


@pytest.fixture(scope="module")
def archive(shop):
    return shop.export()


def add(name):
    return lambda folder: (folder / name).write_text("added")


def change_and_list_again(folder):
    (folder / "README.html").write_text("All fine")
    tags = [line[66:] for line in (folder / "tagmanifest-sha256.txt").read_text().splitlines()]
    listed = subprocess.check_output(["sha256sum", *tags], cwd=folder)
    (folder / "tagmanifest-sha256.txt").write_bytes(listed)


CHANGES = {
    "none": None,
    "added": add("data/json/more.jsonl"),
    "added beside the manifests": add("my-manifest-sha256.txt"),
    "added and hidden": add(".hidden"),
    "added with the names of two others": add("bagit.txt\n..README.html"),
    "added link": lambda folder: (folder / "data/link").symlink_to("json"),
    "changed page": add("data/pages/orders.html"),
    "removed": lambda folder: (folder / "data/pages/orders.html").unlink(),
    "changed with its manifest": change_and_list_again,
}


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(change, marks=() if change in ("none", "added") else pytest.mark.long)
        for change in CHANGES
    ],
)
def test_its_commands_pass_only_an_unchanged_folder(archive, require, tmp_path, change):
    for program in ("curl", "ssh-keygen"):
        require(program)
    archive.zip.extractall(tmp_path)
    folder = tmp_path / archive.folder
    (commands,) = re.findall(r"(?s)<pre>(.*?)</pre>", archive.read("README.html").decode())
    if CHANGES[change]:
        CHANGES[change](folder)
    # The second run shows that the first left nothing in the folder.
    for shell in ("sh", "bash"):
        command = [shutil.which(shell), "-c", html.unescape(commands)]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        passed = (result.returncode == 0, "VERIFIED" in result.stdout)
        assert passed == (change == "none",) * 2, result


def test_the_manual_gives_the_same_commands(archive):
    commands = re.search(r"(?s)ssh-keygen -Y.*?(?=</pre>)", archive.read("README.html").decode())
    manual = (CHECKOUT / "docs/reference/verifying.md").read_text("utf-8")
    assert html.unescape(commands[0]) in manual


def test_each_section_with_rows_has_a_page_in_the_manifest(archive):
    manifest = archive.read("manifest-sha256.txt").decode()
    pages = re.findall(r"(?m)  data/pages/(\w+)\.html$", manifest)
    assert pages == ["profile", "notes", "orders"]


@pytest.mark.long
def test_a_page_speaks_the_requesters_language(shop):
    client = shop.sign_in("italian", locale="it")
    page = Archive(client.download(client.ready()).content).read("data/pages/orders.html")
    for words in ('lang="it"', "I tuoi ordini", "In euro.", "Cerca", '"true":"Sì"'):
        assert words in page.decode()


@pytest.mark.long
def test_with_nothing_decided_it_still_names_what_is_missing(make_site):
    catalog = """
        subject.user = { table = "users", key = "id" }
        section.profile = { table = "users", columns = ["id"], rows.user = "id = :subject" }
    """
    readme = make_site(catalog=catalog, csv=False).export().read("README.html").decode()
    left_out = readme.split('id="left-out"')[1]
    assert "Nothing was left out" not in readme and "<details" not in left_out
    for name in ("orgs", "orders", "notes", "probes", "users.password", "users.settings"):
        assert f"<code>{name}</code>" in left_out
    assert "data/csv" not in readme


@pytest.mark.long
def test_the_receipt_and_supports_page_tell_the_same_truth(make_site, tmp_path):
    schema = """
        CREATE TABLE users AS SELECT 1 AS id, 'passport.png' AS photo, 'x' AS mood;
        CREATE TABLE visits AS SELECT generate_series(1, 3) AS id, 1 AS user_id;
    """
    catalog = """
        subject.user = { table = "users", key = "id" }
        notice.held_elsewhere = "Cards are with our bank."
        [section.profile]
        table = "users"
        columns = ["id", "photo"]
        attachments = "photo"
        rows.user = "id = :subject"
        [section.visits]
        table = "visits"
        columns = ["id", "user_id"]
        rows.user = "user_id = :subject"
    """
    site = make_site(schema, catalog, row_cap=2, attachment_dir=tmp_path).start()
    client = site.sign_in()
    export = client.ready()
    readme = Archive(site.file(export).read_bytes()).read("README.html").decode()
    receipt = client.get(f"/exports/{export['id']}/receipt").text
    trail = site.support().get(f"/trail/{export['id']}").text
    for page in (readme, receipt, trail):
        left_out = page.split("What was left out, and why</h2>")[1]
        for words in ("2 of 3 rows", "1 file could not be found", "users.mood", "with our bank"):
            assert words in left_out
        assert "Nothing was left out" not in page
        assert ("passport.png" in page) == (page is readme) != ("names the files" in page)


@pytest.mark.long
def test_long_values_and_long_lists_are_bounded_and_say_so(make_site, tmp_path):
    site = make_site(catalog=sample.WITH_ATTACHMENTS, attachment_dir=tmp_path)
    site.sql("UPDATE users SET settings = jsonb_build_object('bio', repeat('я', 500000))")
    site.sql(
        "INSERT INTO notes SELECT 10 + row, 1, json_agg(concat(row, '-', n))::text"
        " FROM generate_series(1, 101) row, generate_series(1, 100) n GROUP BY row"
    )
    archive = site.export()
    readme, page = (
        archive.read(name).decode() for name in ("README.html", "data/pages/notes.html")
    )
    assert len(readme) < 60_000
    assert re.search(r'я…</bdi>.*<a href="data/json/profile.jsonl">The whole', readme, re.DOTALL)
    assert readme.count("<li><bdi>") == 1000 and "The other names are in:" in readme
    links = json.loads(re.search(r'id="layout".*?>(.*)</script>', page)[1])["links"]
    assert sum(map(len, links.values())) == 9901


@pytest.mark.long
def test_a_value_that_is_not_shown_is_not_taken_for_an_answer(make_site):
    schema = """
        CREATE TABLE users AS SELECT 1 AS id, repeat('x', 5000000) AS bio, true AS agreed,
          array_fill(1, ARRAY[4000000]) AS scores
    """
    catalog = """
        subject.user = { table = "users", key = "id" }
        [section.profile]
        table = "users"
        columns = ["id", "bio", "agreed", "scores"]
        rows.user = "id = :subject"
    """
    archive = make_site(schema, catalog).export()
    assert re.search(r"Agreed</dt>\s*<dd>\s*<bdi>…", archive.read("README.html").decode())
    assert "1 value of “scores” was too large" in archive.read("data/pages/profile.html").decode()
