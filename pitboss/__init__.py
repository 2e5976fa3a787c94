"""Pitboss, a blackjack table for bots. The names in `__all__` are the whole public API."""

import os

import lazy_loader

# In a clone made without symbolic links, as on Windows, each link here is only a file.
if os.path.isfile(os.path.join(__path__[0], "table")):
    __path__.append(os.path.dirname(__path__[0]))

from pitboss.build import VERSION

__version__ = VERSION
# Each name is imported when it is first used, so that a short game starts at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
