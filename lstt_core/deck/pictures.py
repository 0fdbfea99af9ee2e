"""A local picture as an address that holds it."""

import base64
import io
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from PIL import Image

from lstt_core.base.errors import InputError
from lstt_core.base.files import read_file
from lstt_core.base.wording import quoted

FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


def embedded(address: str, folder: Path) -> str:
    if address.startswith("data:"):
        return address
    if "://" in address:
        raise InputError(
            "A deck asks no server for anything. Save this picture beside the talk, and give "
            "the name of its file."
        )
    name = unquote(address)
    content = read_file(folder / name)
    try:
        kind = _kind(content, name)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise InputError(
            f"{quoted(name)} is damaged, or is not a PNG, JPEG, GIF, WebP or SVG picture."
        ) from None
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def _kind(content: bytes, name: str) -> str:
    if name.lower().endswith(".svg"):
        # Without its namespace, a browser does not draw it. In an <img>, it runs no script.
        if ElementTree.fromstring(content).tag != "{http://www.w3.org/2000/svg}svg":
            raise ValueError(name)
        return "svg+xml"
    with Image.open(io.BytesIO(content), formats=FORMATS) as picture:
        picture.load()
        # A camera's JPEG with a second view is MPO to Pillow.
        return str(picture.format).lower().replace("mpo", "jpeg")
