"""The files that a section's rows name or hold: `attachments`."""

from typing import Annotated, Any, Self

from pydantic import PlainValidator, model_validator

from provibr.catalog.fields import Entry
from provibr.errors import nearest


class Attachment(Entry):
    """Each of these is an exported column."""

    path: str | None = None
    content: str | None = None
    name: str | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.path) == bool(self.content):
            raise ValueError(
                'give either path or content, like { path = "key", name = "filename" }'
            )
        return self

    @property
    def column(self) -> str:
        return str(self.path or self.content)


def file_key(content: str, most_bytes: int) -> str:
    """SQL for what stands in a row for the file that it held. Hashing takes it into memory."""
    return (
        f"CASE WHEN octet_length({content}) <= {most_bytes}"
        f" THEN 'sha256:' || encode(sha256({content}), 'hex')"
        f" ELSE octet_length({content}) || ' bytes' END"
    )


def _attachments(value: object) -> list[Attachment]:
    parts: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(part, str | dict) for part in parts):
        raise ValueError('write a column, or a list like ["photo", { content = "scan" }]')
    entries = [{"path": part} if isinstance(part, str) else part for part in parts if part != ""]
    keys = Attachment.model_fields
    for key in {key for entry in entries for key in entry} - keys.keys():
        raise ValueError(f"unknown key {key}.{nearest(key, keys)} Valid here: {', '.join(keys)}")
    return [Attachment.model_validate(entry) for entry in entries]


Attachments = Annotated[
    list[Attachment], PlainValidator(_attachments, str | Attachment | list[str | Attachment])
]
