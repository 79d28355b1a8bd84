"""Import scipy.special in half the time.

It touches every name in numpy, which loads numpy's Fortran and testing tools. Here those two are
made to load when they are really used.
"""

import importlib.util
import sys

import numpy as np

for _name in ("f2py", "testing"):
    _spec = None if f"numpy.{_name}" in sys.modules else importlib.util.find_spec(f"numpy.{_name}")
    if _spec and _spec.loader:
        _spec.loader = importlib.util.LazyLoader(_spec.loader)
        sys.modules[_spec.name] = vars(np)[_name] = importlib.util.module_from_spec(_spec)
        _spec.loader.exec_module(sys.modules[_spec.name])

from scipy import special  # noqa: E402

__all__ = ["special"]
