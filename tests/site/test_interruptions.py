"""Builds that are killed, or that run at once."""

import random
import subprocess
import time

from support import ALGERIA, COMMAND, run, snapshot


def arguments(out, *predictors):
    return ["fit", str(ALGERIA), "-y", "FWI", *(f"-x{x}" for x in predictors), "--out", str(out)]


def test_a_killed_build_leaves_whole_files_and_the_next_one_finishes(tmp_path):
    versions = [("BUI", "RH"), ("Temperature", "BUI")]
    whole = []
    for number, predictors in enumerate(versions):
        run(*arguments(tmp_path / str(number), *predictors))
        whole.append(snapshot(tmp_path / str(number)))
    out, moments = tmp_path / "0", random.Random(1)
    for attempt in range(1, 9):
        command = [*COMMAND, *arguments(out, *versions[attempt % 2])]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as build:
            # Writing takes a few milliseconds, so wait for it to begin.
            while build.poll() is None and not (out / ".fitreport-staging").exists():
                time.sleep(0.0002)
            time.sleep(moments.uniform(0, 0.003))
            build.kill()
        for name, content in snapshot(out).items():
            assert name.startswith(".fitreport") or content in [files.get(name) for files in whole]
        run(*arguments(out, *versions[attempt % 2]))
        assert snapshot(out) == whole[attempt % 2]


def test_builds_into_one_folder_do_not_mix(tmp_path):
    alone = []
    for x in ("BUI", "RH", "Temperature"):
        run(*arguments(tmp_path / x, x))
        alone.append(snapshot(tmp_path / x))
    commands = ([*COMMAND, *arguments(tmp_path / "all", x)] for x in ("BUI", "RH", "Temperature"))
    builds = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert [build.wait() for build in builds] == [0, 0, 0]
    assert snapshot(tmp_path / "all") in alone
