"""`init` writes a config that builds as it stands, and a workflow."""

import tomllib

import numpy as np
import pandas as pd
from support import ALGERIA, CASES, results, run, snapshot


def test_the_config_builds_whatever_the_columns_are_called(tmp_path):
    names = ['say "hi"', "back\\slash", "温度 # 🙂", "target"]
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 4)), columns=names)
    data.assign(text="a", same=1).to_csv(tmp_path / "my data.csv", index=False)
    run("init", "my data.csv", cwd=tmp_path)
    (built,) = results("build", cwd=tmp_path)
    assert [(fit["y"], *fit["x"]) for fit in built["fits"]] == [("target", x) for x in names[:3]]


def test_reading_flags_are_asked_for_and_kept(tmp_path):
    file = CASES / "missing-code.csv"
    assert "--missing" in run("init", file, "-y", "y", cwd=tmp_path, ok=False).stderr
    run("init", file, "-y", "y", "--missing", "9999", "--drop-duplicates", cwd=tmp_path)
    (report,) = tomllib.loads((tmp_path / "fitreport.toml").read_text("utf-8"))["report"]
    assert (report["missing"], report["drop_duplicates"]) == (["9999"], True)
    assert results("build", cwd=tmp_path)[0]["fits"][0]["n"] == 28


def test_it_never_overwrites(tmp_path):
    run("init", ALGERIA, "--workflow", cwd=tmp_path)
    before = snapshot(tmp_path)
    for arguments in ([ALGERIA, "-y", "RH"], ["--workflow"]):
        assert "never overwrites" in run("init", *arguments, cwd=tmp_path, ok=False).stderr
    assert snapshot(tmp_path) == before


def test_the_workflow_goes_to_the_repositorys_root(tmp_path):
    for name in (".git", "lab"):
        (tmp_path / name).mkdir()
    run("init", ALGERIA, "--workflow", cwd=tmp_path / "lab")
    workflow = (tmp_path / ".github" / "workflows" / "fitreport.yml").read_text("utf-8")
    needed = "contents: read", "pages: write", "id-token: write", "name: github-pages"
    assert all(text in workflow for text in (*needed, 'working-directory: "lab"'))
    assert "install fitreport" not in workflow
