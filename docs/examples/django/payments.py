"""The handler of a fetched section. It needs the package standardwebhooks."""

import json
import os
from tempfile import TemporaryFile
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen

from django.http import FileResponse, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from standardwebhooks import Webhook, WebhookVerificationError


def payments_of(customer):
    """Put your provider's client here. Its numbers must be whole, or json would round them."""
    query = {"customer": customer}
    while True:
        with urlopen(f"{os.environ['PAYMENTS_URL']}?{urlencode(query)}", timeout=30) as answer:
            page = json.load(answer)
        yield from page["data"]
        if not page["has_more"]:
            return
        query["starting_after"] = page["data"][-1]["id"]


@csrf_exempt  # The signature proves who is asking.
@require_POST
def payments(request):
    try:
        event = Webhook(os.environ["PROVIBR_FETCH_SECRET"]).verify(request.body, request.headers)
    except (WebhookVerificationError, ValueError):
        return HttpResponse(status=401)
    if event["data"]["section"] != "payments":
        return HttpResponse(status=404)
    # Through a file: a WSGI server may end a stream that has failed as if it were whole.
    lines = TemporaryFile()  # noqa: SIM115
    try:
        for payment in payments_of(event["data"]["key"]):
            lines.write(json.dumps(payment).encode() + b"\n")
    except HTTPError as error:
        lines.close()
        return HttpResponse(status=503, headers={"Retry-After": error.headers["Retry-After"] or 0})
    lines.seek(0)
    return FileResponse(lines, content_type="application/jsonl")
