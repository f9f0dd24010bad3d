"""Everything that a Django host adds for Provibr, beside the tag in home.html."""

import os
import time
import uuid

import jwt
from django.contrib.auth import user_logged_out
from django.contrib.auth.decorators import login_required
from django.db import connection, transaction
from django.dispatch import receiver
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

import provibr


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


@receiver(user_logged_out)
def sign_out(user, **_):
    if user:
        with connection.cursor() as cursor:
            cursor.execute("SELECT provibr.sign_out(%s)", [str(user.pk)])


@transaction.atomic
def retire(user):
    """The change and the export commit together, or neither does."""
    user.is_active = False
    user.save()
    return provibr.request_export(connection.connection, "user", user.pk, requester=user.pk)
