"""A stand-in for your Django project, in one file. Use it like manage.py."""

import os
from pathlib import Path

import django
from django.conf import settings
from django.core.management import execute_from_command_line
from psycopg.conninfo import conninfo_to_dict

database = conninfo_to_dict(os.environ["HOST_DATABASE_URL"])
settings.configure(
    SECRET_KEY=os.environ["HOST_SECRET"],
    ALLOWED_HOSTS=["127.0.0.1", "localhost"],
    ROOT_URLCONF="urls",
    LOGIN_URL="/login",
    LOGIN_REDIRECT_URL="/",
    LOGOUT_REDIRECT_URL="/login",
    INSTALLED_APPS=[f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")],
    DATABASES={
        "default": {
            "ENGINE": "django.db.backends.postgresql",
            "NAME": database.pop("dbname"),
            "OPTIONS": database,
        }
    },
    MIDDLEWARE=[
        "django.middleware.security.SecurityMiddleware",
        "urls.strict_policy",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "DIRS": [Path(__file__).parent / "templates"],
            "OPTIONS": {"context_processors": ["urls.provibr_url"]},
        }
    ],
)
django.setup()

if __name__ == "__main__":
    execute_from_command_line()
