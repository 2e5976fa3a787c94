"""`pitboss indices`."""

from typing import Any

from pitboss.runner.api.indices import indices as derive
from pitboss.runner.cli.commands.options import command, spec_argument
from pitboss.runner.cli.display.indices import indices_lines
from pitboss.runner.cli.display.progress import busy
from pitboss.runner.cli.display.screen import Screen


@command(
    spec_argument("counter"),
    options="rules limits penetration top save",
    data="json",
    example='pitboss indices zen --rules "2D H17" --top 20 --save zen.toml',
)
def indices(screen: Screen, format: str, **options: Any) -> None:
    """Derive a count's index plays. COUNTER is a SPEC."""
    with busy(screen, "Working out the odds"):
        result = derive(**options)
    screen.warn(*result.notes)
    if format == "json":
        screen.write_json(result.to_dict(), indent=2)
    else:
        screen.show(*indices_lines(result))
