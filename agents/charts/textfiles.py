"""Reading a small file of the user's, whatever program saved it."""

import os

from charset_normalizer import from_bytes

from pitboss.table.errors import InputError

MAX_BYTES = 2**20
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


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


def decode(data: bytes, path: str, advice: str) -> str:
    # These files are mostly punctuation, which the default threshold would take for garbage.
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100).best()
    text = str(match).rstrip("\0\x1a")
    if match is None or "\0" in text:
        raise InputError(f"{path} is not text. {advice}")
    return text
