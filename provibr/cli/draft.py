"""`provibr draft` and `provibr decide`. They need no schema `provibr`, and change no row."""

import json
import sys

import click

from provibr.cli.reporting import count, finish_with, open_source, print_file
from provibr.errors import ProvibrError

_SUBJECTS = click.argument("subjects", nargs=-1, metavar="KIND=TABLE...")
_SAMPLE = click.option(
    "--sample/--no-sample", default=True, help="Read a sample of rows, as it does by default."
)


@click.command()
@_SUBJECTS
@_SAMPLE
def draft(subjects: tuple[str, ...], sample: bool) -> None:
    """Print a catalog of what surely belongs to a subject.

    For example: provibr draft user=users > catalog.toml

    Write KIND=TABLE:COLUMN to choose the key, and KIND=@ for people who are known only by their
    e-mail address. `provibr decide` asks about the rest.
    """
    from provibr.adopt import draft as drafting
    from provibr.config.settings import load_settings

    if not subjects:
        raise ProvibrError("Say whose data it is, as KIND=TABLE: provibr draft user=users")
    with open_source(load_settings()) as connection:
        text, unread = drafting.draft(connection, list(subjects), sample=sample)
    for line in unread:
        click.echo(line, err=True)
    print_file(text)


@click.command()
@_SUBJECTS
@click.option("--json", "as_json", is_flag=True, help="Print the open questions, and ask none.")
@click.option("--answer", "answers", multiple=True, metavar="ID=ANSWER", help="Apply an answer.")
@click.option(
    "--subject", "chosen", multiple=True, metavar="KIND=ID", help="Whose gain in rows to show."
)
@_SAMPLE
def decide(
    subjects: tuple[str, ...],
    as_json: bool,
    answers: tuple[str, ...],
    chosen: tuple[str, ...],
    sample: bool,
) -> None:
    """Ask about all that the catalog leaves undecided, and edit it.

    KIND=TABLE first drafts that kind into the catalog, or a new catalog. It ends with the findings
    of `check` and `audit`. Stop at any time: each answer is saved.
    """
    from provibr.adopt import draft as drafting
    from provibr.adopt.decide import Decisions
    from provibr.adopt.decide.file import save
    from provibr.adopt.draft.survey import surveys
    from provibr.catalog.load import parse_catalog, read_catalog_text
    from provibr.config.settings import load_settings

    if not (as_json or answers or sys.stdin.isatty()):
        raise ProvibrError("There is no terminal to ask in. Use --json and --answer ID=ANSWER.")
    settings = load_settings()
    path = settings.catalog
    old = None if subjects and not path.exists() else read_catalog_text(path)
    if old or not subjects:
        parse_catalog(old or "", str(path))
    with open_source(settings) as connection:
        text = old or ""
        if subjects:
            save(path, old, text := drafting.draft(connection, [*subjects], old, sample=sample)[0])
        catalog = parse_catalog(text, str(path))
        ids = {kind: id for kind, _, id in (each.partition("=") for each in chosen)}
        for kind in ids:
            catalog.subject(kind)
        with surveys(connection, catalog, settings, sample=sample) as found:
            decisions = Decisions(found, settings, ids)
            for line in [line for survey in found for line in survey.unread()]:
                click.echo(line, err=True)
            for answer in answers:
                round = decisions.ask(text)
                save(path, text, text := decisions.answer(round, *round.find(answer)))
            if as_json:
                round = decisions.ask(text)
                with decisions.reading():
                    click.echo(json.dumps([each.as_json() for each in round.questions], indent=2))
            if as_json or answers:
                return
            from provibr.adopt.decide.terminal import converse

            round = converse(decisions, text)
    if round.questions:
        click.echo(f"Saved in {path}. `provibr decide` goes on from here.")
        return
    errors = count(len(round.report.errors), "error")
    left = f"{errors} to mend by hand" if round.report.errors else "no finding is left"
    finish_with(round.report, f"All is decided in {path}, and {left}.", as_json=False)
