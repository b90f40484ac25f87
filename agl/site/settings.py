"""Settings come from the environment or a `.env` file; docs/configuration.md lists them."""

from pathlib import Path
from typing import Any

import django_stubs_ext
from corsheaders.defaults import default_headers
from django.templatetags.static import static
from platformdirs import user_data_dir

from agl.site import data_folder
from agl.site import environment as env

django_stubs_ext.monkeypatch()

env.load_file(Path(".env"))

DATA_DIR = Path(env.read("AGL_DATA_DIR", user_data_dir("agl"))).expanduser().resolve()

# Security

DEBUG = env.read("AGL_DEBUG", False)
SECRET_KEY = env.read("AGL_SECRET_KEY", "") or data_folder.secret_key(DATA_DIR)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.read_hosts("AGL_ALLOWED_HOSTS")]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AGL_METRICS_TOKEN = env.read("AGL_METRICS_TOKEN", "")
HTTPS = env.read("AGL_HTTPS", False)
AGL_PROXIES = env.read("AGL_PROXIES", 1 if HTTPS else 0, ge=0)
if HTTPS:  # a proxy in front ends TLS
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^health", r"^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
CSRF_FAILURE_VIEW = "agl.site.error_pages.csrf_failure"
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
CORS_URLS_REGEX = AGL_API_PATHS = r"^/(api/v1/|(analyze|stats|cache/clear|health(/\w+)?)/?$)"
CORS_ALLOW_HEADERS = [*default_headers, "x-api-key"]
CORS_EXPOSE_HEADERS = ["retry-after", "x-request-id"]

# The product

AGL_ANONYMOUS_GAME = env.read("AGL_ANONYMOUS_GAME", "")
AGL_ANONYMOUS_REQUESTS_PER_MINUTE = env.read("AGL_ANONYMOUS_REQUESTS_PER_MINUTE", 120, ge=1)
AGL_PLAYER_REQUESTS_PER_MINUTE = env.read("AGL_PLAYER_REQUESTS_PER_MINUTE", 120, ge=1)
AGL_PLAYER_UPLOAD_MB_PER_DAY = env.read("AGL_PLAYER_UPLOAD_MB_PER_DAY", 50, ge=1, le=100_000)
AGL_ANTHROPIC_API_KEY = env.read("AGL_ANTHROPIC_API_KEY", "")
AGL_ANTHROPIC_BASE_URL = (
    env.read_url("AGL_ANTHROPIC_BASE_URL", "https", "http") or "https://api.anthropic.com"
)
AGL_OPENAI_API_KEY = env.read("AGL_OPENAI_API_KEY", "")
AGL_OPENAI_BASE_URL = env.read_url("AGL_OPENAI_BASE_URL", "https", "http")
AGL_FAST_MODEL = env.read("AGL_FAST_MODEL", "claude-haiku-5-5")
AGL_STRONG_MODEL = env.read(
    "AGL_STRONG_MODEL",
    AGL_FAST_MODEL if AGL_FAST_MODEL.startswith("openai/") else "claude-sonnet-5-5",
)
AGL_MODEL_TIMEOUT_SECONDS = env.read("AGL_MODEL_TIMEOUT_SECONDS", 10.0, gt=0, le=600)
AGL_ENCODER_DOWNLOAD = env.read("AGL_ENCODER_DOWNLOAD", True)
AGL_ENCODER_SOURCE = env.read("AGL_ENCODER_SOURCE", "")
AGL_REVIEW_SAMPLE_RATE = env.read("AGL_REVIEW_SAMPLE_RATE", 0.02, ge=0, le=1)
AGL_JOB_THREADS = env.read("AGL_JOB_THREADS", 8, ge=1)
AGL_WEB_THREADS = env.read("AGL_WEB_THREADS", 48, ge=1)
AGL_DATABASE_POOL_SIZE = env.read("AGL_DATABASE_POOL_SIZE", 6, ge=2)

# Django

INSTALLED_APPS = [
    "agl.site",
    "agl.site.playground",
    "unfold",
    "unfold.contrib.filters",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "corsheaders",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "agl.core",
    "agl.llm",
    "emotion",
    "companion",
    "rei",
]
MIDDLEWARE = [
    "agl.site.middleware.observe",
    "django.middleware.security.SecurityMiddleware",
    "agl.site.middleware.cors",
    "agl.site.middleware.PageStaticFiles",
    "agl.site.middleware.PageSessions",
    "agl.site.middleware.ProbeFriendlyCommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "agl.site.middleware.PageAuthentication",
    "agl.site.middleware.PageMessages",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "agl.core.admin.submissions.SubmitOnceMiddleware",
    "agl.site.middleware.clear_caches_after_edit",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
ROOT_URLCONF = "agl.site.urls"
WSGI_APPLICATION = "agl.site.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False
FORMAT_MODULE_PATH = "agl.site.formats"

# Served from the installed packages, so there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
# In a checkout. The wheel has a copy of it among the site's static files.
_JS_CLIENT = Path(__file__).parents[2] / "clients" / "js" / "src"
STATICFILES_DIRS = [("agl/client", _JS_CLIENT)] if _JS_CLIENT.is_dir() else []

# Database

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.read_database("DATABASE_URL")
    or {"ENGINE": "django.db.backends.sqlite3", "NAME": data_folder.sqlite_file(DATA_DIR)}
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["ENGINE"] = "agl.site.database.sqlite3"
    # IMMEDIATE makes writers queue at BEGIN, where they can wait, instead of failing midway.
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    }
else:
    DATABASES["default"]["ENGINE"] = "agl.site.database"
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 2)
    if password := env.read_secret_file("AGL_DATABASE_PASSWORD_FILE"):
        DATABASES["default"]["PASSWORD"] = password

# Celery only wakes workers: job rows hold the work, so a lost message loses nothing.

CELERY_BROKER_URL = REDIS_URL = env.read_redis_url("REDIS_URL")
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_timeout": 3, "socket_connect_timeout": 1}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # or it warns at each loss
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

# Mail: budget warnings and crisis notices. It goes to standard output if no server is set.

ADMINS = [(address, address) for address in env.read_list("AGL_ADMIN_EMAILS")]
AGL_CRISIS_EMAILS = env.read_list("AGL_CRISIS_EMAILS") or env.read_list("AGL_ADMIN_EMAILS")
SERVER_EMAIL = DEFAULT_FROM_EMAIL = env.read("AGL_FROM_EMAIL", "agl@localhost")
EMAIL_SUBJECT_PREFIX = "[AGL] "
EMAIL_TIMEOUT = 10
vars().update(env.read_mail_server("EMAIL_URL"))

LOG_LEVELS = "(?i)^(debug|info|warning|error|critical)$"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "agl.site.logs.JsonFormatter", "exception_messages": DEBUG}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "agl": {"level": env.read("AGL_LOG_LEVEL", "INFO", pattern=LOG_LEVELS).upper()},
        # Django's own handler would mail request data, keys included, to the admins.
        "django": {"handlers": [], "level": "ERROR"},
        # Without an exception, it only repeats our own line for the request.
        "django.request": {"filters": [lambda record: record.exc_info]},
    },
}

# API

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_SCHEMA_CLASS": "agl.core.api.openapi.ApiSchema",
    "EXCEPTION_HANDLER": "drf_standardized_errors.handler.exception_handler",
    "UNAUTHENTICATED_USER": None,
}
DRF_STANDARDIZED_ERRORS = {"EXCEPTION_HANDLER_CLASS": "agl.core.api.errors.ErrorHandler"}
SPECTACULAR_SETTINGS = {
    "TITLE": "AGL",
    "DESCRIPTION": "Request keys may be written in snake_case or camelCase.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "POSTPROCESSING_HOOKS": [],
}

UNFOLD = {
    "SITE_TITLE": "AGL",
    "SITE_HEADER": "AGL",
    "SITE_SYMBOL": "mood",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "href": lambda request: static("agl/icon.svg")}],
    "STYLES": [lambda request: static("agl/admin.css"), lambda request: static("agl/site.css")],
    "SCRIPTS": [lambda request: static("agl/charts.js"), lambda request: static("agl/forms.js")],
    "DASHBOARD_CALLBACK": "agl.site.admin.home.home_context",
    "SIDEBAR": {"navigation": "agl.site.admin.navigation.sidebar"},
}
