"""The `pitboss` command, and `python -m pitboss`."""

import gc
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
    main()
