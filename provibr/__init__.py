"""Verifiable "download my data" exports for any application on PostgreSQL."""

from importlib import import_module
from typing import TYPE_CHECKING

from provibr.errors import DailyLimitReached, ProvibrError, RequestRefused

if TYPE_CHECKING:
    from provibr.config.settings import load_settings
    from provibr.state.requests import request_export

__all__ = ["DailyLimitReached", "ProvibrError", "RequestRefused", "load_settings", "request_export"]

# Imported on first use, so that a command loads only what it needs.
_HOMES = {"load_settings": "provibr.config.settings", "request_export": "provibr.state.requests"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(_HOMES[name]), name)
