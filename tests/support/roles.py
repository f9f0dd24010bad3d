"""The least-privilege roles that `provibr grants` prints."""

import uuid


def grant_roles(site, **settings):
    """Makes the roles and returns their names, by part."""
    suffix = uuid.uuid4().hex[:8]
    roles = {part: f"{part}_{suffix}" for part in ("source", "worker", "web", "host")}
    printed = site.run("grants", *(f"--{p}-role={role}" for p, role in roles.items()), **settings)
    assert printed.returncode == 0, printed.stderr
    # Twice, as an operator does after each change.
    site.sql(printed.stdout)
    site.sql(printed.stdout)
    return roles


def url_of(site, role):
    return site.database_url.replace("postgres@", f"{role}@")
