"""Reading a file of the user's, whatever program saved it."""

import os

import chardet

from pitboss.table.errors import InputError

MAX_BYTES = 2**20
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def read_bytes(path: str, kind: str) -> bytes:
    try:
        # Path.expanduser would raise on a name such as "~old.csv".
        with open(os.path.expanduser(path), "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read the {kind} {path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over 1 MB, which is too large for a {kind}.")
    return data


def encoding_of(data: bytes) -> str:
    """For a file, or for the start of a long one. Valid UTF-8 is always taken as UTF-8."""
    found = chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS)
    return found["encoding"] or "utf-8"


def decode(data: bytes, path: str, advice: str) -> str:
    text = data.decode(encoding_of(data), "replace").rstrip("\0\x1a")
    if "\0" in text:
        raise InputError(f"{path} is not text. {advice}")
    return text
