"""Strategy charts: playing by one, reading a user's file, and drawing one from any strategy."""

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
CHART_SUFFIXES = (".csv", ".tsv", ".txt", ".md", ".markdown", *WORKBOOK_SUFFIXES)
CHART_FORMATS = (
    "A chart is read from CSV or other text (.csv, .tsv, .txt), Markdown (.md) "
    "or an Excel workbook (.xlsx)."
)
