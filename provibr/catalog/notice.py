"""What Article 15 asks to be said with the data: [notice]."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import PlainValidator

from provibr.catalog.fields import Entry, Text, text


class FromTenant(Entry):
    """A column of the tenant's row."""

    tenant: str
    otherwise: Text | None = None


def _own_or_tenants(value: object) -> object:
    if isinstance(value, dict) and value.keys() & FromTenant.model_fields.keys():
        return FromTenant.model_validate(value)
    return text(value)


OwnOrTenants = Annotated[Text | FromTenant, PlainValidator(_own_or_tenants, Text | FromTenant)]


class Notice(Entry):
    controller: OwnOrTenants | None = None
    contact: OwnOrTenants | None = None
    purposes: Text | None = None
    recipients: Text | None = None
    retention: Text | None = None
    rights: Text | None = None
    sources: Text | None = None
    automated_decisions: Text | None = None
    held_elsewhere: Text | None = None

    @property
    def tenant_columns(self) -> list[str]:
        return [each.tenant for _, each in self if isinstance(each, FromTenant)]

    def texts(self, tenant: Mapping[str, str | None]) -> dict[str, Text]:
        """`tenant` has the values of `tenant_columns`, if the subject has a tenant."""
        texts = {
            topic: tenant.get(each.tenant) or each.otherwise
            if isinstance(each, FromTenant)
            else each
            for topic, each in self
        }
        return {topic: each for topic, each in texts.items() if each}
