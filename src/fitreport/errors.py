"""The one error that users see."""

from collections.abc import Iterable


class InputError(ValueError):
    """A problem that the user can mend. The message names the cause and what settles it."""


def nearest(name: str, known: Iterable[str], most: int = 3) -> list[str]:
    """The known names that look most like `name`, best first."""
    from difflib import get_close_matches

    spelled = {candidate.casefold(): candidate for candidate in known}
    return [spelled[match] for match in get_close_matches(name.casefold(), spelled, most)]


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing when no name is close."""
    return "".join(f" Did you mean “{match}”?" for match in nearest(name, known, 1))
