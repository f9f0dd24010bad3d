"""Host names and IP addresses."""

import ipaddress


def is_loopback(host: str | None) -> bool:
    """By its spelling alone: what a name resolves to can change."""
    name = (host or "").lower().removesuffix(".")
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
