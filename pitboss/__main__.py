"""The `pitboss` command, and `python -m pitboss`."""

import gc
import os
import sys


def main() -> None:
    gc.disable()  # these imports make objects that last, so there is no garbage to look for
    try:
        from pitboss.runner.cli.main import run_and_exit
    except KeyboardInterrupt:
        sys.exit(130)
    gc.freeze()
    gc.enable()
    run_and_exit(sys.argv[1:])


if __name__ == "__main__":
    # `python -m` puts the current folder first, where an entrant's file could hide a module.
    is_a_clone = os.path.dirname(os.path.dirname(__file__)) == os.getcwd()
    sys.path.sort(key=lambda entry: entry == os.getcwd() and not is_a_clone)
    main()
