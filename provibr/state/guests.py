"""Whether a deployment can serve people who have only an e-mail address."""

from provibr.db import Row


def obstacle(public_kinds: list[str], policy: Row) -> str | None:
    """None too until a worker has started: nothing is known then, and no code is mailed either."""
    if not (public_kinds and policy["kind_titles"]):
        return None
    # With a table behind it, a kind's keys would belong to whoever has such a mailbox.
    for kind in public_kinds:
        if policy["key_forms"].get(kind) != "address":
            return (
                f"PROVIBR_PUBLIC_KINDS names {kind}, which the worker's catalog does not define "
                "with address = true. Correct one of them, and restart the worker."
            )
    if not policy["mail"]:
        return "PROVIBR_PUBLIC_KINDS needs mail for its codes. Give the worker PROVIBR_SMTP_URL."
    return None
