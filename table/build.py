"""Tells one build of Pitboss from another. Installs from git may differ under one version."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def source_digest() -> str:
    root = Path(__file__).resolve().parent.parent
    digest = hashlib.sha256()
    for folder in ("table", "agents", "runner"):
        for path in sorted((root / folder).rglob("*.py"), key=Path.as_posix):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:8]
