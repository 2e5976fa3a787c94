"""The optional libraries, and how to get them."""

import importlib.util

from pitboss.table.errors import InputError


def is_installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except (ImportError, ValueError):
        return False


def install_hint(extra: str) -> str:
    return f'In your clone of Pitboss, run: pip install ".[{extra}]"'


def require(module: str, extra: str, purpose: str) -> None:
    try:
        importlib.import_module(module)
    except ImportError:
        raise InputError(f"{purpose} needs {module}. {install_hint(extra)}") from None
