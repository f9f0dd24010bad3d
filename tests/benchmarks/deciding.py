"""Counts the answers that `provibr decide` needs, and times it on 400 tables.

Run `python -m tests.benchmarks.deciding FOLDER`, with the databases that docs/performance.md names.
"""

import random
import statistics
import time
from itertools import islice
from pathlib import Path

import click
import psycopg
from psycopg.sql import SQL, Identifier

from provibr.adopt.decide.question import Turn
from provibr.catalog.load import parse_catalog
from provibr.catalog.names import TableName
from provibr.db.embedded import Cluster
from provibr.schema.binding import Key, run
from provibr.schema.introspect import introspect
from tests.benchmarks.adoption import LABELLED, linked_tables, load_labelled
from tests.support.deciding import deciding
from tests.support.drafting import Host
from tests.support.shared import load_shared

TABLE_ANSWERS = 25


def rows_given(host, text, kind, ids):
    """Each row that the catalog gives to one of the subjects, as (subject, table, place)."""
    with host.connect() as connection:
        return {
            (id, str(section.table), place)
            for section in parse_catalog(text).sections_of(kind).values()
            for id in ids
            for (place,) in run(
                connection,
                f"SELECT ctid::text FROM {section.table.sql} WHERE {section.rows[kind]}",
                Key(id, "bigint"),
            )
        }


def by_parts(session, choose):
    """As a person does: what differs from the rest of a merged question is set aside."""

    def answer(_question):
        while (first := session.round.questions[0]).parts:
            answers = {part.id: choose(part) for part in first.parts}
            usual = statistics.mode(answers.values())
            if not (others := {id for id, answer in answers.items() if answer != usual}):
                break
            session.apart |= others
            session.round = session.decisions.ask(session.text, session.apart)
        return choose(first.parts[0] if first.parts else first)

    while session.round.questions and (chosen := answer(None)):
        session.answer(session.round.questions[0].id, chosen)
    return session.text


def adopt_pretix(host, right):
    """Answers as someone who knows what the catalog `right` exports. Gives the session."""
    ids = [str(id) for id in range(1, 9)]
    wanted = rows_given(host, right, "customer", ids)
    tables = {str(s.table) for s in parse_catalog(right).sections_of("customer").values()}
    text = host.draft("customer=pretixbase_customer", sample=True)

    def choose(question):
        if question.turn is Turn.FINDINGS:
            return "accept" if "others_rows" in question.id else question.recommended
        if question.turn in (Turn.TENANT, Turn.COLUMNS) or "include" not in question.answers:
            return question.recommended
        if question.tables[0] not in tables:
            return "exclude"
        if not question.column:
            return "include"
        trial = session.decisions.ask(session.text)
        tried = session.decisions.answer(trial, *trial.find(f"{question.id}=include"))
        return "include" if rows_given(host, tried, "customer", ids) <= wanted else "exclude"

    with deciding(host.url, text) as session:
        by_parts(session, choose)
    given = rows_given(host, session.text, "customer", ids)
    return session, wanted - given, given - wanted


def scramble(host, numbered):
    """Names each table and column by letters or a number. Returns the new names by the old."""
    chance, names = random.Random(0), {}

    def nonsense():
        return f"x{len(names)}" if numbered else "".join(chance.choices("bcdfghjkmpqvwxz", k=9))

    with host.connect() as connection:
        tables = [t for t in introspect(connection).values() if not (t.is_view or t.from_extension)]
    with psycopg.connect(host.url, autocommit=True) as connection:
        for table in tables:
            name = SQL("ALTER TABLE {} RENAME ").format(Identifier(*table.name))
            for column in [] if table.parents else table.columns:
                names[f"{table.name}.{column}"] = new = nonsense()
                connection.execute(name + SQL("{} TO {}").format(*map(Identifier, (column, new))))
        for table in tables:
            names[str(table.name)] = str(TableName(table.name.schema, new := nonsense()))
            rename = SQL("ALTER TABLE {} RENAME TO {}")
            connection.execute(rename.format(Identifier(*table.name), Identifier(new)))
    return names


def reached_by_keys(host, subject, owned):
    """The owned tables that declared keys join to the subject's, either way, through owned ones."""
    with host.connect() as connection:
        schema = introspect(connection)
    pairs = {(str(t), str(key.target)) for t, each in schema.items() for key in each.foreign_keys}
    found = [subject]
    for table in found:
        near = {b for a, b in pairs if a == table} | {a for a, b in pairs if b == table}
        found += sorted(near & owned - {*found})
    return set(found)


def adopt_nonsense(host, labels, *, numbered=False):
    """How many owned tables are in after the answers, and how many declared keys reach.

    A merged question takes one answer, which is include if any of its tables is owned.
    """
    names = scramble(host, numbered)
    kind, _, place = labels["subject"].partition("=")
    table, _, key = place.partition(":")
    owned = {names[name] for name in labels["owned"]}
    text = host.draft(f"{kind}={names[table]}" + (f":{names[f'{table}.{key}']}" if key else ""))

    def choose(question):
        if len(session.answered) == TABLE_ANSWERS or question.turn >= Turn.COLUMNS:
            return None
        heads = {part.tables[0] for part in question.parts or [question]}
        is_owned = "include" in question.answers and heads & owned and not question.column
        return "include" if is_owned else "exclude"

    with deciding(host.url, text) as session:
        session.finish(choose)
    reached = reached_by_keys(host, names[table], owned)
    exported = {str(section.table) for section in parse_catalog(session.text).sections.values()}
    return len(reached & exported), len(reached), len(session.answered)


def time_answers(host):
    """Seconds of wall clock and of CPU from each answer to the next question's evidence."""
    host.execute(";".join(islice(linked_tables(), 400)))
    host.execute(
        ";".join(
            f"CREATE TABLE x{n} (a bigint REFERENCES users, b bigint REFERENCES users, c text)"
            for n in range(5)
        )
    )
    times = []
    with deciding(host.url, host.draft("user=users", sample=True)) as session:
        # The last answer is followed by `check` and `audit`, which take their own time.
        while len(session.round.questions) > 1:
            started = time.perf_counter(), time.process_time()
            question = session.round.questions[0]
            session.answer(question.id, question.recommended if question.parts else "include")
            with session.decisions.reading():
                session.round.questions[0].evidence()
            times.append((time.perf_counter() - started[0], time.process_time() - started[1]))
    return [max(each) for each in zip(*times, strict=True)]


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder):
    with Cluster(fsync="off") as cluster:
        load_shared(cluster, "pretix", url := cluster.create_database("pretix"))
        right = (folder / "pretix.toml").read_text("utf-8")
        session, missed, extra = adopt_pretix(Host(url), right)
        print(
            f"pretix: {len(session.answered)} answers, {len(session.text.splitlines())} lines, "
            f"{len(missed)} rows missed, {len(extra)} too many"
        )
        for name in LABELLED:
            host = Host(cluster.create_database(name))
            labels = load_labelled(folder / "labelled" / name, cluster, host.url)
            print(
                "{} as nonsense: {} of {} in, {} answers".format(
                    name, *adopt_nonsense(host, labels)
                )
            )
        wall, cpu = time_answers(Host(cluster.create_database("wide")))
        print(f"400 tables: at most {wall:.2f} s to the next question, {cpu:.2f} s of it CPU")


if __name__ == "__main__":
    main()
