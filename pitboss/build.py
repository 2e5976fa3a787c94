"""Tells one build of Pitboss from another. Installs from git may differ under one version."""

import hashlib
from functools import cache
from pathlib import Path

VERSION = "0.2.0"
_HERE = Path(__file__).resolve().parent
# An install has the folders in this package, and a clone has them beside it.
_ROOT = _HERE if (_HERE / "table").is_dir() else _HERE.parent
SOURCE_FOLDERS = [(_ROOT / name).resolve() for name in ("table", "agents", "runner")]


@cache
def source_digest() -> str:
    digest = hashlib.sha256()
    for folder in SOURCE_FOLDERS:
        for path in sorted(folder.rglob("*.py"), key=Path.as_posix):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:8]
