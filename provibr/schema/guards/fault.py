from dataclasses import dataclass


@dataclass(frozen=True)
class Fault:
    # The kind that `provibr check` reports it as. None if the export mends it.
    kind: str | None
    message: str
    # The code that an export fails with. None lets the export go ahead.
    failure: str | None = None
    # SQL on `key` and :subject. The export fails if it holds for another subject's key too.
    twin_test: str | None = None
    # The test uses a collation or a type that only the condition's database may have.
    is_test_local: bool = False
    # Which :subject of the condition, counting from 1, the export must cast, and to which type.
    cast: tuple[int, str] | None = None
