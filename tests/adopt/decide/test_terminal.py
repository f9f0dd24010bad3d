import pytest

from provibr.catalog.load import load_catalog
from tests.support.drafting import USERS
from tests.support.terminal import ENTER, UP, in_a_terminal, press


@pytest.mark.long
def test_it_goes_back_stops_and_resumes(host, tmp_path):
    host.execute(USERS + "CREATE TABLE colours (name text); CREATE TABLE sizes (name text)")

    def start(*arguments):
        return in_a_terminal(["decide", *arguments], tmp_path, PROVIBR_SOURCE_URL=host.url)

    def reasons():
        exclusions = load_catalog(tmp_path / "catalog.toml").exclusions.items()
        return {table.name: entry.because or entry.reason for table, entry in exclusions}

    with start("user=users") as terminal:
        press(terminal, "These 2 tables show no sign of a person", ENTER)
        press(terminal, "May users.password_digest be exported?", "")
        assert reasons() == {"colours": "not_personal", "sizes": "not_personal"}
        terminal.send(UP * 2 + ENTER)
        press(terminal, "These 2 tables", UP * 2 + ENTER)
        assert reasons() == {}
        terminal.expect_exact("Which?")
        terminal.send(" " + ENTER)
        press(terminal, "colours hold", UP * 2 + ENTER)
        terminal.expect_exact("Why?")
        terminal.send("Our palette." + ENTER)
        press(terminal, "sizes hold", "\x03")
        terminal.expect_exact("`provibr decide` goes on from here.")
    with start() as terminal:
        press(terminal, "sizes hold", ENTER)
        press(terminal, "password_digest", ENTER)
        terminal.expect_exact("All is decided in catalog.toml, and no finding is left.")
        assert terminal.wait() == 0
    assert reasons() == {"colours": "Our palette.", "sizes": "not_personal"}


def test_without_a_terminal_it_names_the_options_for_scripts(make_site):
    result = make_site().run("decide")
    assert (result.returncode, "Use --json and --answer" in result.stderr) == (1, True)
