"""Strategy charts: playing by one, and reading one from a user's file."""

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
CHART_SUFFIXES = (".csv", ".tsv", ".txt", ".md", ".markdown", *WORKBOOK_SUFFIXES)
CHART_FORMATS = (
    "A chart is read from CSV or other text (.csv, .tsv, .txt), Markdown (.md) "
    "or an Excel workbook (.xlsx)."
)
