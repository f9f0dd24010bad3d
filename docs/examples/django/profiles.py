"""The handler of a section whose columns the application encrypts. It needs cryptography too."""

import io
import json
import os

from cryptography.fernet import Fernet
from django.db import connection
from django.http import FileResponse, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from standardwebhooks import Webhook, WebhookVerificationError


def profiles_of(user_id):
    """If your model's fields decrypt themselves, this is Profile.objects.filter(…).values(…)."""
    fernet = Fernet(os.environ["HOST_FIELD_KEY"])
    with connection.cursor() as cursor:
        cursor.execute("SELECT phone FROM profiles WHERE user_id = %s", [user_id])
        return [{"phone": phone and fernet.decrypt(phone).decode()} for (phone,) in cursor]


@csrf_exempt  # The signature proves who is asking.
@require_POST
def profiles(request):
    try:
        event = Webhook(os.environ["PROVIBR_FETCH_SECRET"]).verify(request.body, request.headers)
    except (WebhookVerificationError, ValueError):
        return HttpResponse(status=401)
    if (event["data"]["section"], event["data"]["subject"]["kind"]) != ("contact_details", "user"):
        return HttpResponse(status=404)
    # A value that does not decrypt raises, so the export says that the section is missing.
    lines = [json.dumps(row) + "\n" for row in profiles_of(event["data"]["key"])]
    # Unlike HttpResponse, it sends the length, by which Provibr knows that it has all.
    return FileResponse(io.BytesIO("".join(lines).encode()), content_type="application/jsonl")
