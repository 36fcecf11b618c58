"""From a path, a file or bytes to text."""

import os
import re
from pathlib import Path
from typing import IO, TypeAlias

import chardet

from ..notices import InputError
from .grid import quoted
from .limits import MAX_BYTES, check_size

File: TypeAlias = str | os.PathLike[str] | bytes | bytearray | IO[bytes] | IO[str]

# Left free, detection takes a Windows "°C" for Chinese. Other encodings are chosen by name.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
BINARY_KINDS = {"application/pdf": "a PDF", "image/": "an image", "zip": "a compressed file"}
MARKUP = {
    r"\s*<(?i:!doctype|html|table|\?xml)": "a web page or XML",
    r'\s*(\[\s*)?\{\s*"': "JSON",
    r"\{\\rtf": "a rich-text document",
}


def content(source: File) -> bytes | str:
    data: bytes | str
    try:
        if isinstance(source, str | os.PathLike):
            check_size(Path(source).stat().st_size)
            with Path(source).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        elif isinstance(source, bytes | bytearray):
            data = bytes(source)
        elif hasattr(source, "read"):
            data = source.read(MAX_BYTES + 1)
        else:
            raise InputError(f"Give a path, bytes or an open file, not {type(source).__name__}.")
    except InputError:
        raise
    except (OSError, ValueError) as error:
        name = quoted(Path(source).name) if isinstance(source, str | os.PathLike) else "The file"
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{name} could not be read: {reason}.") from error
    check_size(len(data))
    return data


def decoded(data: bytes, encoding: str | None) -> str:
    detected = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)
    for mime_type, kind in BINARY_KINDS.items():
        if mime_type in (detected["mime_type"] or ""):
            raise not_a_table(kind)
    encoding = encoding or detected["encoding"]
    if encoding is None:
        raise not_a_table("a binary file")
    try:
        return data.decode(encoding)
    except LookupError as error:
        raise InputError(f"There is no encoding named {quoted(encoding)}.") from error
    except UnicodeError as error:
        raise InputError(
            f"This file is not {encoding} text. Choose its encoding, or save it as UTF-8."
        ) from error


def check_not_markup(text: str) -> None:
    for opening, kind in MARKUP.items():
        if re.match(opening, text):
            raise not_a_table(kind)


def not_a_table(kind: str) -> InputError:
    return InputError(
        f"This is {kind}, not a table. Paste the numbers, or save them as CSV or a workbook."
    )
