"""A card's three containers: JSON, PNG and CHARX. Nothing here follows an address."""

import base64
import binascii
import io
import json
import mimetypes
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from PIL import Image, PngImagePlugin

from agl.core.files import BadZip, NotText, decode_text, open_zip, read_member

MB = 1024 * 1024
MAX_FILE_BYTES = 30 * MB
MAX_ASSET_BYTES = 5 * MB
MAX_PIXELS = 30_000_000
PNG_START = b"\x89PNG"
PORTRAIT_FORMATS = ["PNG", "JPEG", "WEBP", "GIF"]
OWN_IMAGE = "ccdefault:"
EMBEDDED_SCHEMES = ("embeded://", "embedded://")  # the first is the standard's own spelling
PLACEHOLDER = ("RGB", (400, 600), "#6d5bd0")
IMAGE_ERRORS = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)

PngImagePlugin.MAX_TEXT_CHUNK = MAX_FILE_BYTES  # Pillow's own 1 MB is less than some lorebooks


class BadCard(ValueError):
    """Its message is for the person who chose the file."""


@dataclass
class CardFile:
    document: dict[str, Any]
    #: A PNG with no text in it, or empty.
    portrait: bytes = b""
    unused: list[str] = field(default_factory=list)


def read_card(raw: bytes) -> CardFile:
    """By its content, whatever the file is called."""
    _check_size(len(raw))
    if raw.startswith(PNG_START):
        return _from_png(raw)
    if zipfile.is_zipfile(io.BytesIO(raw)) or raw.startswith(b"PK"):
        return _from_charx(raw)
    if raw.startswith((b"\xff\xd8", b"RIFF", b"GIF8")):
        raise BadCard("This is a picture with no card in it. Download the original PNG.")
    return _with_inline_portrait(CardFile(parse_json(raw)))


def as_portrait(raw: bytes) -> bytes:
    try:
        return _png(_open(raw))
    except BadCard:
        raise
    except IMAGE_ERRORS:
        raise BadCard("The picture is damaged, or is not a PNG, JPEG, WebP or GIF.") from None


def check_portrait(raw: bytes) -> None:
    if not raw.startswith(PNG_START):
        raise BadCard("The picture is not a PNG. Save it as one.")
    as_portrait(raw)


def write_json(document: dict[str, Any], portrait: bytes = b"") -> bytes:
    if portrait and (icon := _icon(document, add=True)) is not None:
        icon |= {"uri": _data_uri("image/png", portrait), "ext": "png"}
    # A lone surrogate, which some cards hold, is written as its JSON escape.
    return json.dumps(document, ensure_ascii=False, indent=2).encode(errors="backslashreplace")


def write_png(document: dict[str, Any], portrait: bytes) -> bytes:
    as_version_2 = document | {"spec": "chara_card_v2", "spec_version": "2.0"}
    chunks = PngImagePlugin.PngInfo()
    for name, card in [("chara", as_version_2), ("ccv3", document)]:
        chunks.add_text(name, base64.b64encode(json.dumps(card).encode()).decode())
    return _png(_open(portrait) if portrait else Image.new(*PLACEHOLDER), chunks)


def _from_png(raw: bytes) -> CardFile:
    try:
        image = _open(raw)
        chunks = {name.lower(): text for name, text in image.text.items()}  # type: ignore[attr-defined]
    except BadCard:
        raise
    except IMAGE_ERRORS as error:
        raise BadCard(f"The PNG cannot be read: {error}.") from None
    if not (text := chunks.get("ccv3") or chunks.get("chara")):
        raise BadCard(
            "This PNG has no card in it. Sites and editors often strip it: download the original."
        )
    try:
        content = text.encode() if text.lstrip().startswith("{") else base64.b64decode(text + "==")
    except ValueError:
        raise BadCard("The card inside the PNG is damaged.") from None
    return CardFile(parse_json(content), _png(image))


def _from_charx(raw: bytes) -> CardFile:
    try:
        with open_zip(io.BytesIO(raw)) as archive:
            members = {info.filename: info for info in archive.infolist()}
            if "card.json" not in members:
                raise BadCard("This zip has no card.json at its top, so it is not a CHARX card.")
            _check_size(members["card.json"].file_size)
            card = CardFile(parse_json(read_member(archive, members["card.json"])))
            _take_assets(card, archive, members)
    except BadZip as error:
        raise BadCard(str(error)) from None
    return _with_inline_portrait(card)


def _take_assets(
    card: CardFile, archive: zipfile.ZipFile, members: dict[str, zipfile.ZipInfo]
) -> None:
    """Moves the zip's files into the card itself, so that an export has them."""
    icon, room, lost = _icon(card.document), MAX_ASSET_BYTES, 0
    for asset in _assets(card.document):
        uri = str(asset.get("uri"))
        if not uri.startswith(EMBEDDED_SCHEMES):
            continue
        info = members.get(uri.partition("://")[2])
        if info is None or info.file_size > (MAX_FILE_BYTES if asset is icon else room):
            lost += 1
            continue
        room -= 0 if asset is icon else info.file_size
        kind = mimetypes.guess_type(info.filename)[0] or "application/octet-stream"
        asset["uri"] = _data_uri(kind, read_member(archive, info))
    if lost:
        limit = MAX_ASSET_BYTES // MB
        card.unused.append(f"{lost} of the zip's assets, missing or past {limit} MB: not even kept")


def _with_inline_portrait(card: CardFile) -> CardFile:
    icon = _icon(card.document)
    if icon and str(icon.get("uri")).startswith("data:"):
        with suppress(BadCard, binascii.Error):  # it is then listed among the unused assets
            card.portrait = as_portrait(base64.b64decode(icon["uri"].partition(",")[2].encode()))
            icon["uri"] = OWN_IMAGE
    return card


def _assets(document: dict[str, Any]) -> list[dict[str, Any]]:
    data = document.get("data")
    assets = data.get("assets") if isinstance(data, dict) else None
    return [each for each in assets if isinstance(each, dict)] if isinstance(assets, list) else []


def _icon(document: dict[str, Any], add: bool = False) -> dict[str, Any] | None:
    icons = [asset for asset in _assets(document) if asset.get("type") == "icon"]
    if add and not (icons := [icon for icon in icons if icon.get("uri") == OWN_IMAGE]):
        icons = [{"type": "icon", "name": "main"}]
        document["data"]["assets"] = [*icons, *_assets(document)]
    return min(icons, key=lambda icon: icon.get("name") != "main", default=None)


def parse_json(raw: bytes) -> dict[str, Any]:
    try:
        document = json.loads(decode_text(raw), strict=False)
    except NotText:
        raise BadCard("This is not a card: it is not JSON, a PNG or a CHARX zip.") from None
    except json.JSONDecodeError as error:
        raise BadCard(f"The card is not valid JSON: {error}.") from None
    except (RecursionError, ValueError):
        raise BadCard("The card's JSON is nested too deeply, or has too long a number.") from None
    if not isinstance(document, dict):
        raise BadCard("This JSON is not a card: a card is one object, with a name.")
    return document


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BadCard(f"A card is at most {MAX_FILE_BYTES // MB} MB.")


def _open(raw: bytes) -> Image.Image:
    image = Image.open(io.BytesIO(raw), formats=PORTRAIT_FORMATS)
    if image.width * image.height > MAX_PIXELS:
        raise BadCard(f"The picture has more than {MAX_PIXELS // 10**6} million pixels.")
    return image


def _png(image: Image.Image, chunks: PngImagePlugin.PngInfo | None = None) -> bytes:
    content = io.BytesIO()
    (image.convert("RGB") if image.mode == "CMYK" else image).save(content, "PNG", pnginfo=chunks)
    return content.getvalue()


def _data_uri(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
