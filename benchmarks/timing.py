"""Time whole commands, taking turns so that a slow moment hits all of them alike."""

import compileall
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import fitreport

FITREPORT = [sys.executable, "-m", "fitreport"]
OUT = "{out}"

# A child inherits its parent's peak memory, so a small process in between does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


class Cost(NamedTuple):
    """`megabytes` is the peak of the largest process."""

    seconds: float
    megabytes: float


def _once(command: Sequence[object], out: Path) -> Cost:
    words = [str(out) if word == OUT else str(word) for word in command]
    done = subprocess.run([sys.executable, "-c", _MEASURE, *words], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
    return Cost(*map(float, done.stdout.split()))


def medians(commands: Mapping[str, Sequence[object]], runs: int) -> dict[str, Cost]:
    """Each run starts with an empty folder, except that "again" finds what the last one left."""
    # An installed package is compiled; a checkout may not be.
    compileall.compile_dir(Path(fitreport.__file__).parent, quiet=1)
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out")
        for _ in range(runs):
            for name, command in commands.items():
                if name != "again":
                    shutil.rmtree(out, ignore_errors=True)
                costs[name].append(_once(command, out))
    return {
        name: Cost(*map(statistics.median, zip(*found, strict=True)))
        for name, found in costs.items()
    }


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    row(*cells)
    row(*["---"] * len(cells))
