"""The `fitreport` command. A small job is mostly imports, so the process is set up for those."""

import gc
import os
import sys
from contextlib import nullcontext

from fitreport.figures.studio import worker_on_standby

DRAWING = {"demo", "fit", "trend", "score", "build", "publish"}


def main() -> None:
    # The matrices are thin, so BLAS threads only cost start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage.
    gc.set_threshold(500_000)
    arguments = sys.argv[1:]
    likely_to_draw = DRAWING.intersection(arguments[:1]) and not {"--json", "--help"} & {*arguments}
    try:
        with worker_on_standby() if likely_to_draw else nullcontext():
            from fitreport.cli.commands import run

            status = run(arguments)
    except KeyboardInterrupt:
        status = 130
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
