"""Publishing, against a local bare repository."""

import shutil
import subprocess

import pytest
from support import ALGERIA, run

from fitreport.site.publish import address


def git(folder, *arguments):
    identity = "-c", "user.name=Test", "-c", "user.email=test@example.org"
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True).strip()


@pytest.fixture
def project(tmp_path, tool):
    tool("git")
    git(tmp_path, "init", "-q", "--bare", "remote.git")
    git(tmp_path, "init", "-q", "work")
    work = tmp_path / "work"
    git(work, "remote", "add", "origin", "../remote.git")
    shutil.copyfile(ALGERIA, work / "days.csv")
    (work / "fitreport.toml").write_text(
        '[[report]]\ntitle = "Fire"\ndata = "days.csv"\n[[report.section]]\ny = "FWI"\nx = "BUI"\n'
    )
    (work / ".gitignore").write_text("site\n")
    git(work, "add", ".gitignore")
    git(work, "commit", "-qm", "Start")
    return work


def public(project):
    return git(project.parent / "remote.git", "ls-tree", "-r", "--name-only", "gh-pages").split(
        "\n"
    )


def add_to_branch(project, name):
    other = project.parent / "other"
    git(project.parent, "init", "-q", "other")
    if git(project, "ls-remote", "origin"):
        git(other, "pull", "-q", "../remote.git", "gh-pages")
    (other / name).write_text("example.org\n")
    git(other, "add", name)
    git(other, "commit", "-qm", "Add a file")
    git(other, "push", "-q", "../remote.git", "HEAD:refs/heads/gh-pages")


def test_only_the_site_goes_and_the_working_tree_stays(project):
    (project / "site").mkdir()
    (project / "site" / "private.txt").write_text("mine")
    (project / "site" / "CNAME").write_text("fire.example.org\n")
    before = git(project, "status", "--porcelain"), git(project, "branch")
    printed = run("publish", "--yes", cwd=project).stdout
    assert "https://fire.example.org/" in printed
    assert "Settings → Pages" in printed
    roots = {path.partition("/")[0] for path in public(project)}
    assert roots == {".fitreport.json", ".nojekyll", "CNAME", "fire", "index.html"}
    assert (git(project, "status", "--porcelain"), git(project, "branch")) == before
    assert "Nothing has changed" in run("publish", "--yes", cwd=project).stdout


def test_history_and_what_others_added_are_kept(project):
    run("publish", "--yes", cwd=project)
    add_to_branch(project, "CNAME")
    config = project / "fitreport.toml"
    config.write_text(config.read_text().replace("Fire", "Blaze"))
    run("publish", "--yes", cwd=project)
    assert git(project.parent / "remote.git", "rev-list", "--count", "gh-pages") == "3"
    assert {"CNAME", "blaze/report.md"} < set(public(project))
    assert "fire/report.md" not in public(project)


@pytest.mark.parametrize("answer", ["n\n", ""])
def test_it_lists_and_asks_first(project, answer):
    with (project / "fitreport.toml").open("a") as config:
        config.write('code = "r"\n')
    done = run("publish", cwd=project, input=answer, ok=False)
    assert "reproduce.csv holds YOUR ROWS" in done.stdout
    assert git(project, "ls-remote", "origin") == ""


def test_another_site_on_the_branch_stops_it(project):
    add_to_branch(project, "index.html")
    assert "did not make" in run("publish", "--yes", cwd=project, ok=False).stderr
    assert public(project) == ["index.html"]


def test_a_missing_remote_is_named(project):
    assert "--remote" in run("publish", "--remote", "away", cwd=project, ok=False).stderr


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("git@github.com:Class/fires.git", "https://class.github.io/fires/"),
        ("https://token@github.com/class/class.github.io", "https://class.github.io/"),
    ],
)
def test_the_address_follows_the_remote(url, expected):
    assert address(url, None) == expected
