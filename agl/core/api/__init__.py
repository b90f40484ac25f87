"""What every app's API is made of."""

from django.urls import register_converter
from django.urls.converters import StringConverter


class PlayerIdConverter(StringConverter):
    """`<player:…>` in a route. Slashes are allowed, since platform ids are often base64."""

    regex = r"[^\x00-\x1f\x7f]{1,128}"


register_converter(PlayerIdConverter, "player")
