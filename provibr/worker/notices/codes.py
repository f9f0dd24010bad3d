"""Makes and mails the code that someone asked for at /ask."""

import asyncio
import logging
import secrets
from datetime import timedelta
from uuid import UUID

from provibr.config.settings import Settings
from provibr.db import Connection, query
from provibr.render import Renderer, choose_language
from provibr.state.codes import code_hash, new_code
from provibr.worker.attempt import backoff
from provibr.worker.notices.mail import compose
from provibr.worker.notices.outcomes import Skipped, Undelivered
from provibr.worker.notices.smtp import send_mail

log = logging.getLogger(__name__)

_LONGEST_DELAY = timedelta(minutes=1)


def mail_code(state: Connection, settings: Settings, renderer: Renderer, code_id: UUID) -> None:
    # The lock keeps a spare job from replacing a code that is on its way.
    state.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", [str(code_id)])
    code, salt = new_code(), secrets.token_bytes(16)
    stored = [salt, code_hash(code, salt), code_id]
    if not (asked := state.execute(query("store_code"), stored).fetchone()):
        return
    language = choose_language(asked["locale"], default=settings.locale)
    try:
        if not settings.smtp_url:
            raise Undelivered("PROVIBR_SMTP_URL is not set")
        # Each attempt has a new code, so it is a new mail.
        mail_id = secrets.token_hex(16)
        mail = compose(settings, renderer, "code", language, asked["address"], mail_id, code=code)
        asyncio.run(send_mail(settings.smtp_url, mail))
    except (Skipped, Undelivered) as failure:
        log.warning("A code was not mailed: %s", failure)
        if isinstance(failure, Undelivered) and not failure.is_final:
            delay = backoff(settings, asked["attempts"] - 1, _LONGEST_DELAY)
            state.execute(query("mail_code_again"), [delay, code_id])
            return
    state.execute(query("code_is_mailed"), [code_id])
