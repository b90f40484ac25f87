"""What a staff member may do."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest


class MissingPermission(PermissionDenied):
    def __init__(self, *permissions: str) -> None:
        super().__init__()
        #: Any one of them would do.
        self.permissions = permissions


def require_any(request: HttpRequest, *permissions: str) -> None:
    if not any(map(request.user.has_perm, permissions)):
        raise MissingPermission(*permissions)
