"""Which of a table's dates says when a row came to be, going by their names."""

import re
from collections.abc import Iterable

_NEVER = re.compile(r"birth|born|^dob$|expir|(^|_)due|until|valid|deadline|next|renew")
_BEST = re.compile(
    r"creat|insert|placed|sent|issued|opened|posted|occurred|^(at|date|datetime|time|timestamp)$"
)
_LATER = re.compile(r"updat|modif|last|delet|cancel|clos|(^|_)end|finish|resolv|revok")


def likeliest_first(names: Iterable[str]) -> list[str]:
    def rank(name: str) -> tuple[bool, bool]:
        return bool(_LATER.search(name.lower())), not _BEST.search(name.lower())

    return sorted((name for name in names if not _NEVER.search(name.lower())), key=rank)
