"""The platform's servers, and their rebuilds: a host's own work, which the drawer also shows."""

import time

from provibr.db import AsyncConnection, Row

REBUILD_STEPS = 20
_SECONDS_PER_STEP = 2

_LIST = """
SELECT server.id, server.name, region.city, plan.cores, plan.memory_gb,
       operation.steps_done, operation.steps
FROM server
JOIN region ON region.code = server.region
JOIN plan ON plan.code = server.plan
LEFT JOIN operation ON operation.server_id = server.id AND operation.state = 'running'
WHERE server.organisation_id = %s
ORDER BY server.id
"""
_START = """
INSERT INTO operation
SELECT organisation_id * 100000 + nextval('operation_number'), organisation_id, id,
       'servers', 'Rebuild ' || name, 'running', 0, %s, now()
FROM server WHERE organisation_id = %s AND id::text = %s
ON CONFLICT DO NOTHING
"""
_ADVANCE = """
UPDATE operation
SET steps_done = steps_done + 1, state = CASE steps_done + 1 WHEN steps THEN 'done' ELSE state END
WHERE state = 'running'
"""


class Servers:
    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection
        self._next_step_at = 0.0

    async def of(self, organisation: int) -> list[Row]:
        return await (await self._connection.execute(_LIST, [organisation])).fetchall()

    async def rebuild(self, organisation: int, server: str) -> None:
        """Does nothing if the server is another organisation's, or is being rebuilt already."""
        await self._connection.execute(_START, [REBUILD_STEPS, organisation, server])

    async def advance_rebuilds(self) -> None:
        """Takes one step if it is due, so it can be called as often as suits the caller."""
        if time.monotonic() >= self._next_step_at:
            self._next_step_at = time.monotonic() + _SECONDS_PER_STEP
            await self._connection.execute(_ADVANCE)
