"""Pitboss, a blackjack table for bots. The names in `__all__` are the whole public API."""

import lazy_loader

from pitboss.table.build import VERSION

__version__ = VERSION
# Each name is imported when it is first used, so that a short game starts at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
