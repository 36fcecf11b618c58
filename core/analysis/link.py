"""An analysis as the query of a link. Nothing is stored on the server."""

import base64
import json
import zlib
from collections.abc import Mapping

from ..notices import InputError
from .analysis import Analysis
from .source import Source
from .storage import DAMAGED, document, opened

MOST_CHARACTERS = 8000
"""Proxies commonly refuse longer addresses."""
MOST_UNPACKED = 1_000_000
_TOO_LONG = (
    f"These data need a link of more than {MOST_CHARACTERS:,} characters. Send the analysis file"
    " instead."
)


def link(analysis: Analysis, address: str) -> str:
    """`address` is the page's own, with no query."""
    source = analysis.source
    if source.example and analysis.choices == Analysis.of(source).choices:
        return f"{address}?example={source.example}"
    if source.table.size > MOST_UNPACKED / 2:
        raise InputError(_TOO_LONG)
    text = json.dumps(document(analysis, brief=True), separators=(",", ":")).encode()
    packed = base64.urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip("=")
    url = f"{address}?analysis={packed}"
    if len(url) > MOST_CHARACTERS or len(text) > MOST_UNPACKED:
        raise InputError(_TOO_LONG)
    return url


def from_query(query: Mapping[str, str]) -> Analysis | None:
    """None where the query holds no analysis."""
    if "analysis" not in query:
        return Analysis.of(Source.of_example(query["example"])) if "example" in query else None
    unpacker = zlib.decompressobj()
    try:
        text = unpacker.decompress(
            base64.urlsafe_b64decode(query["analysis"] + "==="), MOST_UNPACKED + 1
        )
    except (ValueError, zlib.error):
        text = b""
    if len(text) > MOST_UNPACKED:
        raise InputError(
            "This link unpacks to more than 1 MB, so it was not opened. Ask for the analysis file."
        )
    if not unpacker.eof:
        raise InputError(f"This link {DAMAGED}, and check that all of it was copied.")
    return opened(text, "This link")
