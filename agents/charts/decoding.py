"""From a chart file's bytes to its text, whatever the encoding."""

import codecs
from pathlib import Path

from pitboss.table.errors import InputError

MAX_BYTES = 2**20


def read_text(path: str) -> str:
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read the chart {path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over 1 MB, which is too large for a chart.")
    text = _decode(data)
    if "\0" in text:
        raise InputError(f"{path} is not text. Save the chart as CSV.")
    return text


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", errors="replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    for zeros, encoding in ((data[1::2], "utf-16-le"), (data[::2], "utf-16-be")):
        if zeros.count(0) > 0.8 * len(zeros):  # UTF-16 with no byte order mark
            return data.decode(encoding, errors="replace")
    data = data.rstrip(b"\0\x1a")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
