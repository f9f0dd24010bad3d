"""Names in a condition are resolved as Postgres resolves them, however they are spelt."""

import pytest

from provibr.errors import ExportFailure

SCHEMA = """
CREATE TABLE users (id int PRIMARY KEY, login text);
CREATE TABLE newsletter (email text, topic text);
CREATE VIEW logins AS SELECT id, login FROM users;
INSERT INTO users VALUES (1, 'one@example.test'), (2, 'two@example.test');
INSERT INTO newsletter VALUES ('one@example.test', 'gardening'), ('two@example.test', 'STRANGER');
"""
# Each is sound with login for {}. With email, which users lacks, the row is compared with itself.
SPELLINGS = (
    "lower(email) IN (SELECT lower({}) FROM users WHERE users.id = :subject)",
    "email IN (SELECT {}::text FROM users WHERE id = :subject)",
    "email IN (SELECT {} AS e FROM logins WHERE id = :subject)",
    "email = (SELECT {} FROM users WHERE id = :subject)",
    "email = ANY (ARRAY(SELECT {} FROM users WHERE id = :subject))",
    "email IN (SELECT coalesce({}, login) FROM users WHERE id = :subject)",
    "email IN (SELECT e FROM (SELECT {} AS e FROM users WHERE id = :subject) t)",
    "email IN (WITH t AS (SELECT {} AS e FROM users WHERE id = :subject) SELECT e FROM t)",
    "email IN (SELECT login FROM users WHERE id = :subject UNION SELECT {} FROM users"
    " WHERE id = :subject)",
    "email IN (SELECT {0} FROM users WHERE id = :subject GROUP BY {0})",
    "lower(email) IN (SELECT lower({}) FROM users WHERE id = :subject GROUP BY 1)",
    "email IN (SELECT {0} || '' FROM users WHERE id = :subject GROUP BY ROLLUP ({0} || ''))",
    "email IN (SELECT e FROM (SELECT trim({}) e FROM users WHERE id = :subject GROUP BY 1) t)",
    "EXISTS (SELECT FROM users WHERE id = :subject"
    " GROUP BY lower({0}) HAVING lower({0}) = lower(newsletter.email))",
    "(email, 1) IN (SELECT {}, 1 FROM users JOIN (SELECT :subject AS id) s USING (id))",
    "EXISTS (SELECT FROM users WHERE id = :subject AND {} = newsletter.email)",
    "EXISTS (SELECT FROM users WHERE id = :subject AND newsletter.email ILIKE {})",
    "email IN (SELECT e FROM users u, unnest(ARRAY[u.login, {}]) e WHERE u.id = :subject)",
    "EXISTS (SELECT FROM users WHERE id = :subject"
    " AND CASE {} WHEN newsletter.email THEN true END)",
    "topic <> 'ü' AND EXISTS (SELECT FROM users WHERE id = :subject"
    " AND {} IS NOT DISTINCT FROM newsletter.email)",
)
IN_VALUES = (
    "email IN (SELECT e FROM users u, LATERAL (VALUES (u.login), ({})) v (e) WHERE id = :subject)"
)


def catalog(condition, more=""):
    return f"""
        subject.user = {{ table = "users", key = "id" }}
        exclude.users = {{ reason = "Not tested here.", decided = 2026-01-01 }}
        [section.newsletter]
        table = "newsletter"
        columns = ["email", "topic"]
        rows.user = '''{condition} '''
        {more}"""


@pytest.fixture
def host(host):
    host.execute(SCHEMA)
    return host


def kinds(findings):
    return [finding.kind for finding in findings if finding.kind != "no_index"]


def test_a_row_compared_with_itself_fails_the_check_and_the_export(host):
    for spelling in (*SPELLINGS, IN_VALUES):
        text = catalog(spelling.format("email"))
        (error,) = host.check(text).errors
        assert (error.kind, "email" in error.message) == ("borrowed_column", True), spelling
        with pytest.raises(ExportFailure, match="email"):
            host.rows(text)


def test_the_same_conditions_with_the_right_column_are_sound(host):
    for spelling in SPELLINGS:
        text = catalog(spelling.format("login"))
        report = host.check(text)
        assert kinds(report.errors + report.warnings) == [], spelling
        assert host.counts(text) == {"newsletter": 1}, spelling


def test_a_rename_is_noticed_by_a_process_that_has_seen_the_condition_before(host):
    host.execute("ALTER TABLE users RENAME login TO email")
    text = catalog(SPELLINGS[0].format("email"))
    assert host.counts(text) == {"newsletter": 1}
    host.execute("ALTER TABLE users RENAME email TO login")
    with pytest.raises(ExportFailure, match="selects email"):
        host.rows(text)


def test_a_bare_outer_name_that_is_used_soundly_works_and_is_a_warning(host):
    text = catalog("EXISTS (SELECT FROM users WHERE id = :subject AND login = email)")
    report = host.check(text)
    assert (report.errors, kinds(report.warnings)) == ([], ["unqualified_column"])
    assert host.counts(text) == {"newsletter": 1}


@pytest.mark.parametrize(
    "condition",
    [
        "EXISTS (SELECT FROM users u WHERE u.id = :subject AND u.login = newsletter.email"
        " AND topic <= coalesce(nullif(u.login, newsletter.email), topic))",
        "EXISTS (SELECT FROM users u WHERE u.id = :subject AND u.login = newsletter.email"
        " AND newsletter.email = lower(newsletter.email))",
        "(SELECT coalesce(topic, email) FROM users u"
        " WHERE u.login = newsletter.email AND u.id = :subject) <> ''",
        "email IN (SELECT (SELECT u.login) FROM users u WHERE u.id = :subject GROUP BY u.login)",
        "EXISTS (SELECT login FROM users WHERE id = :subject INTERSECT SELECT newsletter.email)",
    ],
)
def test_a_column_may_be_used_twice_in_a_sound_way(host, condition):
    assert host.check(catalog(condition)).errors == []
    assert host.counts(catalog(condition)) == {"newsletter": 1}


@pytest.mark.parametrize(
    "join",
    [
        "r.topic = topic",
        "lower(topic) = r.topic",
        "topic = topic",
        "ARRAY[topic] && ARRAY[topic]",
        "(topic IN ('a', 'b')) = (topic IN ('a', 'b'))",
        "true GROUP BY r.topic HAVING r.topic = topic",
    ],
)
def test_a_subquerys_own_column_compared_with_itself_is_refused_beside_a_sound_join(host, join):
    host.execute("CREATE VIEW readers AS SELECT 1 AS id, 'gardening' AS topic, 1 AS size")
    sound = "r.id = :subject AND r.size <= length(newsletter.email)"
    text = catalog(f"EXISTS (SELECT FROM readers r WHERE {sound} AND {join})")
    assert kinds(host.check(text).errors) == ["broken_join"]
    with pytest.raises(ExportFailure, match="topic with itself"):
        host.rows(text)


def test_a_name_with_a_space_is_read_wherever_postgres_breaks_its_lines(host):
    for length in range(1, 60, 3):
        name = f'"{"x" * length} y z"'
        own = "SELECT login FROM users WHERE id = :subject"
        text = catalog(f"email IN (WITH {name} AS ({own}) SELECT login FROM {name})")
        assert host.counts(text) == {"newsletter": 1}, name


def test_a_subquery_whose_tables_are_not_joined_is_refused(host):
    text = catalog(
        "EXISTS (SELECT FROM users a, users b WHERE a.id = :subject AND b.login = newsletter.email)"
    )
    assert kinds(host.check(text).errors) == ["broken_join"]


@pytest.mark.parametrize("slip", ["topic = NULL", "NULL <> newsletter.topic"])
def test_a_comparison_with_null_is_refused(host, slip):
    text = catalog(f"{SPELLINGS[0].format('login')} AND {slip}")
    assert kinds(host.check(text).errors) == ["null_comparison"]
    with pytest.raises(ExportFailure, match=f": {slip} is never true"):
        host.rows(text)


def test_a_mask_may_not_compare_the_row_with_itself_either(host):
    mask = "(SELECT max(login) FROM users WHERE email = newsletter.email)"
    text = catalog(SPELLINGS[0].format("login"), f'mask.topic = {{ as = "{mask}", reason = "R." }}')
    assert kinds(host.check(text).errors) == ["borrowed_column"]
    with pytest.raises(ExportFailure, match="with itself"):
        host.rows(text)
