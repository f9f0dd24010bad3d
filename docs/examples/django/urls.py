import os
from urllib.parse import urljoin

import payments
import profiles
import your_data
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path
from django.views.generic import TemplateView

urlpatterns = [
    path("", login_required(TemplateView.as_view(template_name="home.html"))),
    path("login", LoginView.as_view(template_name="login.html")),
    path("logout", LogoutView.as_view()),
    path("your-data/assertion", your_data.assertion),
    path("your-data/hand-off", your_data.hand_off),
    path("your-data/sign-out", your_data.sign_out_page),
    path("your-data/payments", payments.payments),
    path("your-data/profiles", profiles.profiles),
]


def provibr_url(request):
    return {"provibr_url": os.environ["PROVIBR_PUBLIC_URL"]}


def strict_policy(get_response):
    origin = urljoin(os.environ["PROVIBR_PUBLIC_URL"], "/")
    policy = f"default-src 'self' {origin}; form-action 'self' {origin}"

    def middleware(request):
        response = get_response(request)
        response["Content-Security-Policy"] = policy
        return response

    return middleware
