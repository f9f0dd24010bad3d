"""The way on for a deployment whose storage key is lost."""

import click


@click.command()
@click.option("--yes", is_flag=True, help="Do not ask first.")
def reset_storage_key(yes: bool) -> None:
    """Go on with this PROVIBR_STORAGE_KEY, and delete the archives that it cannot open."""
    from provibr.config.settings import load_settings
    from provibr.state import keys
    from provibr.state.migrate import connect_migrated

    settings = load_settings()
    with connect_migrated(settings) as state:
        lost = keys.unreadable_archives(state, settings)
        how = "encrypted with PROVIBR_STORAGE_KEY" if settings.storage_key else "not encrypted"
        click.echo(f"New archives will be {how}. Archives that will be deleted: {len(lost)}.")
        if not yes:
            click.confirm("Go on?", abort=True)
        keys.reset_storage_key(state, settings, lost)
    click.echo("Done. Restart web and the workers with the same PROVIBR_STORAGE_KEY.")
