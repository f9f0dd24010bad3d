"""Where sql/ and templates/ are: inside the package when installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

CHECKOUT = None if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent
SQL = (CHECKOUT or _PACKAGE) / "sql"
TEMPLATES = (CHECKOUT or _PACKAGE) / "templates"
