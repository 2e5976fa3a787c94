"""What a CSV file needs, so that a spreadsheet shows users' text as it is."""

from pitboss.table.records import printable

UTF_8_MARK = "\N{BYTE ORDER MARK}"  # without which Excel misreads any text beyond ASCII


def as_cell(value: object) -> object:
    """A spreadsheet takes some text for a formula, unless an apostrophe comes first."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
