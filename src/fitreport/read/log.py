"""The decisions made while reading, as sentences for the report."""

from collections.abc import Iterable, Sequence

MOST_COUNTED_COLUMNS = 8


def listed(items: Sequence[object], last: str = "and", most: int = 6) -> str:
    shown = [str(item) for item in items[:most]]
    if len(items) > most:
        shown.append(f"{len(items) - most:,} more")
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def on_lines(first: Iterable[int], count: int, word: str = "line") -> str:
    """Such as "lines 4, 9 and 12". `first` needs to hold only the first few of `count`."""
    shown = [str(line) for line, _ in zip(first, range(5), strict=False)]
    if count > len(shown):
        shown.append(f"{count - len(shown):,} more")
    return f"{word}{'' if count == 1 else 's'} {listed(shown)}"


class Log:
    def __init__(self) -> None:
        self.hint = ""  # what else to try when a column or the rows are not found
        self._columns_by_decision: dict[str, dict[str, None]] = {}
        self._gaps: dict[str, str] = {}

    def add(self, sentence: str) -> None:
        self._columns_by_decision.setdefault(sentence, {})

    def about(self, column: str, decision: str) -> None:
        """Columns that share a decision share its sentence."""
        self._columns_by_decision.setdefault(decision, {})[column] = None

    def gaps(self, column: str, description: str) -> None:
        self._gaps[column] = description

    def sentences(self) -> tuple[str, ...]:
        said = [
            f"In {listed(list(columns))}, {decision}." if columns else decision
            for decision, columns in self._columns_by_decision.items()
        ]
        gaps = list(self._gaps.items())
        said += [f"Missing in {column}: {text}." for column, text in gaps[:MOST_COUNTED_COLUMNS]]
        if others := [column for column, _ in gaps[MOST_COUNTED_COLUMNS:]]:
            said.append(f"Cells are also missing or unreadable in {listed(others)}.")
        return tuple(said)
