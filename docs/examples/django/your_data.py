"""Everything that a Django host adds for Provibr, beside the tag in home.html.

It needs PyJWT, and not Provibr's package.
"""

import logging
import os
import time
import uuid
from http.client import HTTPException
from urllib.parse import urlencode
from urllib.request import urlopen

import jwt
from django.contrib.auth import user_logged_out
from django.contrib.auth.decorators import login_required
from django.db import connection, transaction
from django.dispatch import receiver
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

log = logging.getLogger(__name__)


def sign(user):
    claims = {"aud": "provibr", "exp": int(time.time()) + 60, "jti": str(uuid.uuid4())}
    claims |= {"sub": str(user.pk), "subjects": [f"user:{user.pk}"], "email": user.email}
    return jwt.encode(claims, os.environ["PROVIBR_SECRET"], "HS256")


@csrf_exempt  # It changes nothing, and another origin cannot read its answer.
@require_POST
@login_required
def assertion(request):
    return HttpResponse(sign(request.user), content_type="text/plain")


# The rest is optional.


@login_required
def hand_off(request):
    """PROVIBR_SIGN_IN_URL: where someone lands who follows a mail's link."""
    values = {"assertion": sign(request.user), "next": request.GET.get("next", "/")}
    return render(request, "hand_off.html", values)


def sign_out_page(request):
    """PROVIBR_SIGN_OUT_URL. It presses the button for someone who has pressed Provibr's."""
    return render(request, "sign_out.html")


@receiver(user_logged_out)
def sign_out(user, **_):
    """Ends the person's Provibr sessions. They can log out even while Provibr is down."""
    if not user:
        return
    form = urlencode({"assertion": sign(user)}).encode()
    try:
        urlopen(f"{os.environ['PROVIBR_PUBLIC_URL']}/session/end", form, timeout=5).close()
    except (OSError, HTTPException) as error:
        log.warning("Provibr's sessions were not ended: %r", error)


@transaction.atomic
def retire(user):
    """The change and the export commit together, or neither does.

    Only this function needs the schema provibr to be in the application's database.
    """
    user.is_active = False
    user.save()
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT provibr.request_export(kind => 'user', id => %(id)s, requester => %(id)s)",
            {"id": str(user.pk)},
        )
        return cursor.fetchone()[0]
