from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView

from agl.core.admin.pages import page_urls
from agl.core.admin.pickers import PickerView
from agl.site import error_pages
from agl.site.admin.login import login
from agl.site.health import HealthView, LivenessView
from agl.site.metrics import metrics_view

handler400 = error_pages.bad_request
handler403 = error_pages.forbidden
handler404 = error_pages.not_found
handler500 = error_pages.server_error

urlpatterns = [
    path("", include("emotion.urls")),
    path("", include("companion.urls")),
    path("", include("rei.urls")),
    path("", include("agl.core.urls")),
    path("health", HealthView.as_view()),
    path("health/ready", HealthView.as_view()),
    path("health/live", LivenessView.as_view()),
    path("metrics", metrics_view),
    path("api/schema", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs", SpectacularSwaggerView.as_view(url_name="schema"), name="api-docs"),
    *page_urls(),
    path("admin/login/", login),
    path("admin/autocomplete/", admin.site.admin_view(PickerView.as_view(admin_site=admin.site))),
    path("admin/", admin.site.urls),
    path("", RedirectView.as_view(pattern_name="admin:index")),
]
