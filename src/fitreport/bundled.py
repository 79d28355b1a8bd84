"""Where the templates and data are: inside a wheel, or at the root of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent
_ROOT = PACKAGE / "_bundled" if (PACKAGE / "_bundled").is_dir() else PACKAGE.parents[1]

TEMPLATES = _ROOT / "templates"
DATA = _ROOT / "data"
