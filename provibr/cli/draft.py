"""`provibr draft`: it only reads, and needs no schema `provibr`."""

import click

from provibr.cli.reporting import open_source, print_file
from provibr.errors import ProvibrError


@click.command()
@click.argument("subjects", nargs=-1, metavar="KIND=TABLE...")
@click.option("--update", is_flag=True, help="Print PROVIBR_CATALOG plus what is new.")
@click.option("--sample", is_flag=True, help="Also read a sample of rows. No value is printed.")
def draft(subjects: tuple[str, ...], update: bool, sample: bool) -> None:
    """Print a catalog drafted from the source databases.

    For example: provibr draft user=users > catalog.toml

    Write KIND=TABLE:COLUMN to choose the key, and KIND=@ for people who are known only by their
    e-mail address. What the draft is unsure of stays a comment.
    """
    from provibr.adopt import draft as drafting
    from provibr.catalog.load import read_catalog_text
    from provibr.config.settings import load_settings

    if not (subjects or update):
        raise ProvibrError("Say whose data it is, as KIND=TABLE: provibr draft user=users")
    settings = load_settings()
    existing = read_catalog_text(settings.catalog) if update else None
    if existing == "":
        raise ProvibrError(
            f"{settings.catalog} is empty. A shell empties a file that you redirect to: "
            "restore it, send the update to another file, and then move that into place."
        )
    with open_source(settings) as connection:
        file = str(settings.catalog)
        text = drafting.draft(connection, list(subjects), existing, file, sample=sample)
        print_file(drafting.with_other_databases(connection, text, settings, file, sample=sample))
