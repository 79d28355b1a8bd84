"""Push a built site to the gh-pages branch, leaving the working tree and local branches alone."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from fitreport.errors import InputError
from fitreport.site import manifest
from fitreport.site.disk import Tree, explained, locked

BRANCH = "gh-pages"
# GitHub writes these to the branch itself.
SETTINGS = {"CNAME", ".nojekyll"}


class Repository:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def run(self, *command: str, **environment: str) -> "subprocess.CompletedProcess[bytes]":
        with explained(f"run {command[0]}", "Publishing needs git."):
            settings = {**os.environ, **environment}
            return subprocess.run(command, cwd=self.folder, capture_output=True, env=settings)

    def ask(self, *arguments: str) -> str | None:
        """What git prints, or None when it fails."""
        done = self.run("git", *arguments)
        return None if done.returncode else done.stdout.decode(errors="replace").strip()

    def do(self, failure: str, *command: str, **environment: str) -> bytes:
        done = self.run(*command, **environment)
        if done.returncode:
            said = _without_credentials(" ".join(done.stderr.decode(errors="replace").split()))
            raise InputError(f"{failure}: {said[:400]}")
        return done.stdout


class Site(NamedTuple):
    titles: Mapping[str, str]
    files: dict[str, bytes]


def publish(out: Path, folder: Path, remote: str, confirm: Callable[[str], bool]) -> str | None:
    """`confirm` is given what will become public. Returns what to tell the user, if it agreed."""
    git = Repository(folder)
    if git.ask("rev-parse", "--git-dir") is None:
        raise InputError(f"{folder.resolve()} is not in a git repository. Start one with: git init")
    url = git.ask("remote", "get-url", "--", remote)
    if url is None:
        raise InputError(
            f"This repository has no remote “{remote}”. Add one with: git remote add origin URL, "
            "or name another with --remote."
        )
    site = _built(out)
    draft = f"fitreport-publishing-{os.getpid()}"
    try:
        published = _start_draft(git, remote, draft)
        files = _foreign_files(git, draft) | site.files
        if not confirm(_listing(site, files, _without_credentials(url))):
            return None
        _commit(git, draft, files)
        same = published == git.ask("rev-parse", f"refs/heads/{draft}^{{tree}}")
        if not same:
            branches = f"refs/heads/{draft}:refs/heads/{BRANCH}"
            git.do(f"Cannot push to {remote}", "git", "push", "--no-follow-tags", remote, branches)
    finally:
        git.ask("update-ref", "-d", f"refs/heads/{draft}")
    where = address(git.ask("config", f"remote.{remote}.url") or url, files.get("CNAME"))
    return (
        f"{'Nothing has changed on' if same else 'Pushed to'} {BRANCH}.\nAddress: {where}\n"
        "The first time, switch it on at GitHub: Settings → Pages → Deploy from a branch → "
        f"{BRANCH}, / (root)."
    )


def _built(out: Path) -> Site:
    with explained(f"read {out}", "Check its permissions."), locked(out):
        record, tree = manifest.load(out), Tree(out)
        found = {path: tree.read(path) for path in (*record.files(), manifest.NAME, "CNAME")}
    titles = {slug: str(report.info.get("title")) for slug, report in record.reports.items()}
    return Site(titles, {path: content for path, content in found.items() if content is not None})


def _start_draft(git: Repository, remote: str, draft: str) -> str | None:
    """Point the draft at the branch's last commit. Returns the tree that is public now."""
    branch, ours = f"refs/heads/{BRANCH}", f"refs/heads/{draft}"
    if git.do(f"Cannot reach {remote}", "git", "ls-remote", remote, branch).strip():
        git.do(f"Cannot fetch {BRANCH}", "git", "fetch", "--no-tags", remote, f"+{branch}:{ours}")
        return git.ask("rev-parse", f"{ours}^{{tree}}")
    git.ask("update-ref", ours, branch)
    return None


def _foreign_files(git: Repository, draft: str) -> dict[str, bytes]:
    """What others added beside our site on the branch, which stays. Another site is refused."""
    listed = git.ask("ls-tree", "-rz", "--full-tree", "--name-only", f"refs/heads/{draft}") or ""
    paths = set(filter(None, listed.split("\0")))

    def content(path: str) -> bytes:
        command = "git", "cat-file", "blob", f"refs/heads/{draft}:{path}"
        return git.do(f"Cannot read {path} on {BRANCH}", *command)

    if manifest.NAME in paths:
        paths -= {manifest.NAME, *manifest.decode(content(manifest.NAME), BRANCH).owned()}
    elif paths - SETTINGS:
        raise InputError(
            f"The branch {BRANCH} holds a site that fitreport did not make "
            f"({min(paths - SETTINGS)}). Rename or delete that branch, or use another --remote."
        )
    if odd := [path for path in paths if not manifest.is_safe(path)]:
        raise InputError(f"The branch {BRANCH} has a file that cannot be kept: {odd[0]}")
    return {path: content(path) for path in sorted(paths)}


def _listing(site: Site, files: Mapping[str, bytes], url: str) -> str:
    lines = [f"This will become public, on {BRANCH} at {url}:"]
    for slug, title in site.titles.items():
        own = [path.partition("/")[2] for path in site.files if path.startswith(f"{slug}/")]
        named = [name for name in own if not name.startswith("figures/")]
        lines += [f"  {slug}/  {title}", f"    {', '.join(named)}, {len(own) - len(named)} figures"]
        lines += [f"    {name} holds YOUR ROWS of data" for name in named if name.endswith(".csv")]
    rest = [path for path in files if path.partition("/")[0] not in site.titles]
    return "\n".join([*lines, f"  {', '.join(sorted(rest))}"])


def _commit(git: Repository, draft: str, files: Mapping[str, bytes]) -> None:
    name = os.environ.get("GIT_COMMITTER_NAME") or git.ask("config", "user.name") or "fitreport"
    with tempfile.TemporaryDirectory() as scratch:
        with explained("prepare the site", "Check the disk's space."):
            for path, content in files.items():
                Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, path).write_bytes(content)
        command = sys.executable, "-P", "-m", "ghp_import", "-b", draft, "-m", "Publish the site"
        git.do("Cannot commit the site", *command, scratch, GIT_COMMITTER_NAME=name)


def address(url: str, cname: bytes | None) -> str:
    if cname and cname.strip():
        return f"https://{cname.split()[0].decode(errors='replace')}/"
    found = re.search(r"github\.com(?::\d+)?[:/]([^/]+)/([^/]+?)(?:\.git)?/?$", url)
    if not found:
        return "https://OWNER.github.io/REPOSITORY/, once the repository is on GitHub"
    host = f"{found[1].lower()}.github.io"
    return f"https://{host}/" + ("" if found[2].lower() == host else f"{found[2]}/")


def _without_credentials(text: str) -> str:
    return re.sub(r"://[^/\s]*@", "://", text)
