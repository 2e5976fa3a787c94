"""The `pitboss` command, and `python -m pitboss`."""

import sys


def main() -> None:
    try:
        from pitboss.runner.cli.main import run_and_exit
    except KeyboardInterrupt:
        sys.exit(130)
    run_and_exit(sys.argv[1:])


if __name__ == "__main__":
    main()
