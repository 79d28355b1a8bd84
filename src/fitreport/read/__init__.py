"""Tables as people have them, read into arrays. The rules are listed in docs/reading.md."""

from fitreport.read.formats import open_table
from fitreport.read.labels import Labels
from fitreport.read.names import fold
from fitreport.read.numbers import Numbers
from fitreport.read.table import Table

__all__ = ["Labels", "Numbers", "Table", "fold", "open_table"]
