"""Keeps what is derived from the rules in the user's cache folder, for the next run.

The cache only ever saves time. Whatever is wrong with it, the value is derived again in silence.
"""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pitboss.build import source_digest


def kept(kind: str, inputs: object, derive: Callable[[], object]) -> Any:
    """What `derive` gives, after a trip through JSON. `inputs` is all that it depends on."""
    key = json.dumps([source_digest(), kind, inputs]).encode()
    name = f"{kind}-{hashlib.sha256(key).hexdigest()[:16]}"
    with suppress(OSError, RuntimeError):  # the second is for a user with no home folder
        seal, _, body = (_folder() / name).read_bytes().partition(b"\n")
        if seal == _seal(key, body):
            return json.loads(body)
    body = json.dumps(derive()).encode()
    with suppress(OSError, RuntimeError):
        _folder().mkdir(parents=True, exist_ok=True)
        # Two runs at once write the same bytes, and a file caught half written fails its seal.
        (_folder() / name).write_bytes(_seal(key, body) + b"\n" + body)
    return json.loads(body)


def _seal(key: bytes, body: bytes) -> bytes:
    return hashlib.sha256(key + body).hexdigest().encode()


def _folder() -> Path:
    import platformdirs  # which showdown and duel have no need to load

    return Path(
        os.environ.get("PITBOSS_CACHE_DIR") or platformdirs.user_cache_dir("pitboss", False)
    )
