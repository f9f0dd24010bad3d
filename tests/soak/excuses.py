"""What failovers and passing hours have cost, by export. The audit excuses that, and no more."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass
class Excuses:
    failovers: int = 0
    # It rises as a failover or a spell of cron begins, and again as it ends.
    moment: int = 0
    # The kinds of event that a failed primary had committed, and its standby never got.
    lost: dict[str, set[str]] = field(default_factory=dict)
    # Unfinished or with a file, on a standby that was promoted.
    inherited: set[str] = field(default_factory=set)
    # Unfinished or with a notice to send, on such a standby.
    unannounced: set[str] = field(default_factory=set)
    # Their deadlines were moved.
    aged: set[str] = field(default_factory=set)
    # A fault removed or changed their file.
    harmed: set[str] = field(default_factory=set)

    @contextmanager
    def upheaval(self) -> Iterator[None]:
        self.moment += 1
        try:
            yield
        finally:
            self.moment += 1

    @property
    def is_calm(self) -> bool:
        return self.moment % 2 == 0

    def was_calm_since(self, moment: int) -> bool:
        return self.is_calm and self.moment == moment

    def has_lost(self, export_id: str, kind: str) -> bool:
        return kind in self.lost.get(export_id, ())

    def has_ended_link(self, export_id: str) -> bool:
        return export_id in self.inherited or export_id in self.aged

    def may_keep_files(self, export_id: str) -> bool:
        """Until their term, since a copy cannot know that its original is gone."""
        return export_id in self.inherited or self.has_lost(export_id, "requested")

    def may_lack_file(self, export_id: str) -> bool:
        is_unnoticed = export_id in self.harmed and self.has_ended_link(export_id)
        return is_unnoticed or self.has_lost(export_id, "deletion_asked")

    def may_end_with(self, export_id: str, code: str) -> bool:
        if code in ("held_file", "cancelled_by_support"):
            # The old primary saw its review to the end, and deleted the held files.
            return bool(self.lost.get(export_id, set()) & {"prepared", "failed"})
        return code == "review_expired" and export_id in self.aged
