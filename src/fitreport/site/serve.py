"""Preview a site on this computer alone, rebuilding and reloading it as its inputs change."""

import html
import mimetypes
import threading
import time
import webbrowser
from collections.abc import Callable, Collection
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from fitreport.errors import InputError
from fitreport.site import manifest
from fitreport.site.disk import Tree, explained

HOST = "127.0.0.1"
PAUSE = 0.25  # seconds between looks at the inputs
VERSION_PATH = ".fitreport-version"
RELOAD = """<script>
setInterval(() => fetch("/%s").then((reply) => reply.text())
  .then((version) => version !== "%s" && location.reload(), () => {}), 500);
</script>"""
NOTICE = """<!doctype html><meta charset="utf-8"><title>fitreport</title>
<body style="font:1.1rem/1.6 system-ui;max-width:44rem;margin:3rem auto;padding:0 1rem">
<h1>%s</h1><p>%s</p><p><a href="/">All reports</a></p>"""


class State(NamedTuple):
    version: str
    out: Path
    paths: Collection[str] = ()
    error: str | None = None


class Server(ThreadingHTTPServer):
    state: State

    def handle_error(self, *_: object) -> None:
        """A browser that goes away in mid-reply is no news."""


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        state, path = self.server.state, unquote(urlsplit(self.path).path).removeprefix("/")
        # Another name for this address is some web page trying to read the preview.
        if self.headers.get("Host", "").split(":")[0] not in (HOST, "localhost"):
            return self.send_error(HTTPStatus.FORBIDDEN)
        if path == VERSION_PATH:
            return self._reply(HTTPStatus.OK, "text/plain", state.version.encode())
        if f"{path}/index.html" in state.paths:
            return self._reply(HTTPStatus.FOUND, "text/plain", b"", Location=f"/{quote(path)}/")
        path += "index.html" if path.endswith("/") or not path else ""
        if state.error and path.endswith(".html"):
            return self._notice(HTTPStatus.OK, "The site cannot be built", state.error)
        content = Tree(state.out).read(path) if path in state.paths else None
        if content is None:
            return self._notice(HTTPStatus.NOT_FOUND, "Not found", "The site has no such page.")
        kind = mimetypes.guess_type(path)[0] if path.endswith((".html", ".png", ".json")) else None
        return self._reply(HTTPStatus.OK, kind or "text/plain", content)

    def _notice(self, status: HTTPStatus, title: str, text: str) -> None:
        self._reply(status, "text/html", (NOTICE % (title, html.escape(text))).encode())

    def _reply(self, status: HTTPStatus, kind: str, content: bytes, **headers: str) -> None:
        if kind == "text/html":
            content += (RELOAD % (VERSION_PATH, self.server.state.version)).encode()
        self.send_response(status)
        kind += "; charset=utf-8" if kind.startswith("text/") else ""
        standard = {"Content-Type": kind, "Content-Length": str(len(content))}
        for name, value in {**standard, "Cache-Control": "no-store", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *arguments: object) -> None:
        """Requests would bury the build's own messages."""


def serve(
    rebuild: Callable[[], Path],
    watched: Callable[[], Collection[Path]],
    port: int,
    say: Callable[[str], None],
    open_browser: bool,
) -> None:
    """Runs until Ctrl-C. `rebuild` returns the site's folder; `watched` may change with it."""
    with explained(f"listen on port {port}", "Choose another with --port."):
        server = Server((HOST, port), Handler)
    server.state = State("", Path())
    url = f"http://{HOST}:{server.server_port}/"

    def refresh() -> None:
        version = str(time.time_ns())
        try:
            out = rebuild()
            server.state = State(version, out, manifest.load(out).files())
            say("Built.")
        except InputError as error:
            server.state = server.state._replace(version=version, error=str(error))
            say(f"fitreport: {error}")

    with server, suppress(KeyboardInterrupt):
        seen = _signatures(watched())
        refresh()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        say(f"Previewing at {url} until Ctrl-C.")
        if open_browser:
            webbrowser.open(url)
        while True:
            time.sleep(PAUSE)
            if (now := _signatures(watched())) != seen:
                seen = now
                refresh()


def _signatures(paths: Collection[Path]) -> dict[Path, object]:
    """Looking again is simpler than events: inputs come and go, and editors save by renaming."""
    found: dict[Path, object] = dict.fromkeys(paths)
    for path in paths:
        with suppress(OSError):
            for file in path.rglob("*") if path.is_dir() else [path]:
                stat = file.stat()
                found[file] = stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, stat.st_ino
    return found
