from dataclasses import dataclass


@dataclass(frozen=True)
class Fault:
    # The kind that `provibr check` reports it as.
    kind: str
    message: str
    # The code that an export fails with. None lets the export go ahead.
    failure: str | None = None
    # A comparison with :subject. The export fails if it holds for another subject's key too.
    twin_test: str | None = None
