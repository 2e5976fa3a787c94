"""From a chart file's bytes to its text, whatever the encoding."""

from pathlib import Path

from charset_normalizer import from_bytes

from pitboss.table.errors import InputError

MAX_BYTES = 2**20
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp932"]


def read_text(path: str) -> str:
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read the chart {path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over 1 MB, which is too large for a chart.")
    # A chart is mostly punctuation, which the default threshold would take for garbage.
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100).best()
    text = str(match).rstrip("\0\x1a")
    if match is None or "\0" in text:
        raise InputError(f"{path} is not text. Save the chart as CSV.")
    return text
