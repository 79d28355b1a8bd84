"""The `fitreport` command."""

import gc
import os
import sys


def main() -> None:
    # The matrices are thin, so BLAS threads only cost start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage.
    gc.set_threshold(500_000)
    from fitreport.cli.commands import run

    status = run(sys.argv[1:])
    # Everything is written; collecting garbage on the way out would only keep the user waiting.
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
