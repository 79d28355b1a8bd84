"""fitreport beside a statsmodels script and R Markdown: python benchmarks/compare.py [WORK...]"""

import shutil
import sys
from pathlib import Path

from tables import DATA, measurements, saved
from timing import FITREPORT, OUT, Cost, header, medians, row

PEERS = Path(__file__).with_name("peers")
# The rows, the pairs, and how many runs.
WORK = {"small": (59, 3, 11), "wide": (5_000, 30, 3), "long": (10_000_000, 3, 3)}


def compare(work: str) -> None:
    rows, pairs, runs = WORK[work]
    if work == "small":
        file, y, xs = DATA / "algeria-bejaia-fire-days.csv", "FWI", ["Temperature", "RH", "BUI"]
    else:
        file, y, xs = saved(measurements, rows, pairs), "y", [f"x{i + 1}" for i in range(pairs)]
    ours = [*FITREPORT, "fit", file, "-y", y, *(f"-x{x}" for x in xs), "--out", OUT]
    costs = medians(
        {
            "statsmodels": [sys.executable, PEERS / "statsmodels_report.py", file, OUT, y, *xs],
            "R": ["Rscript", PEERS / "knit.R", file, OUT, y, *xs],
            "first": ours,
            "again": ours,
        },
        runs,
    )

    def shown(cost: Cost) -> str:
        return f"{cost.seconds:.2f} s, {cost.megabytes:,.0f} MB"

    peers = costs["statsmodels"], costs["R"]
    for name, label in (("first", f"{work}: {rows:,} rows, {pairs} pairs"), ("again", "unchanged")):
        ratios = (f"{peer.seconds / costs[name].seconds:.1f}×" for peer in peers)
        theirs = map(shown, peers) if name == "first" else ("", "")
        row(label, *theirs, shown(costs[name]), *ratios)


if __name__ == "__main__":
    if not shutil.which("Rscript"):
        sys.exit("R is needed: apt-get install r-cran-rmarkdown r-cran-data.table pandoc")
    header("work", "statsmodels", "R Markdown", "fitreport", "against statsmodels", "against R")
    for asked in sys.argv[1:] or WORK:
        compare(asked)
