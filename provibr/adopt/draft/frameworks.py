"""Tables that frameworks keep for themselves."""

import re

from provibr.schema.introspect import Relation

_NAMES = r"""
    django_(migrations|content_type|session|site|cache) auth_(group_)?permissions?
    django_celery_(beat|results)_\w+ django_q_\w+ celery_task(set)?meta thumbnail_kvstore
    easy_thumbnails_\w+ south_migrationhistory procrastinate_\w+ alembic_version
    (schema|data)_migrations ar_internal_metadata delayed_jobs good_jobs? good_job_\w+ que_\w+
    solid_(queue|cache|cable)_\w+ pghero_\w+
    failed_jobs job_batches cache_locks telescope_\w+ pulse_(values|entries|aggregates)
    doctrine_migration_versions messenger_messages phinxlog
    _prisma_migrations __drizzle_migrations knex_migrations(_lock)? sequelizemeta typeorm_metadata
    kysely_migration(_lock)? mikro_orm_migrations pgmigrations
    flyway_schema_history databasechangelog(lock)? qrtz_\w+ shedlock __efmigrationshistory
    __diesel_schema_migrations _sqlx_migrations seaql_migrations goose_db_version gorp_migrations
    atlas_schema_revisions schema_(migration|version) oban_(jobs|peers) river_(job|leader|queue)
    river_migration
"""
_PATTERN = re.compile("|".join(_NAMES.split()), re.IGNORECASE)
# An application may have a `jobs` of its own, so a common name counts only with these columns.
_COLUMNS = {
    "migrations": [{"migration", "batch"}, {"timestamp", "name"}],
    "jobs": [{"queue", "payload", "attempts"}],
    "cache": [{"key", "value", "expiration"}],
}


def is_bookkeeping(table: Relation) -> bool:
    name = table.name.name
    has_the_columns = any(table.columns.keys() >= known for known in _COLUMNS.get(name, ()))
    return has_the_columns or bool(_PATTERN.fullmatch(name))
