"""The live preview, and a site served under a sub-path."""

import http.client
import re
import shutil
import signal
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import ALGERIA, COMMAND

CONFIG = '[[report]]\ntitle = "Fire"\ndata = "days.csv"\n[[report.section]]\ny = "FWI"\nx = "BUI"\n'


@pytest.fixture
def port(tmp_path):
    shutil.copyfile(ALGERIA, tmp_path / "days.csv")
    (tmp_path / "fitreport.toml").write_text(CONFIG)
    command = [*COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"127\.0\.0\.1:(\d+)", line) for line in server.stdout)
            yield int(next(filter(None, found))[1])
            server.send_signal(signal.SIGINT)
            assert server.wait(20) == 0
        finally:
            server.kill()


def status(port, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=10)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def test_only_the_site_is_served(port, tmp_path):
    (tmp_path / "site" / "private.txt").write_text("mine")
    assert [status(port, path) for path in ("/", "/fire/report.md", "/fire")] == [200, 200, 302]
    for path in ("/private.txt", "/../days.csv", "/%2e%2e/days.csv", "/fire/figures/"):
        assert status(port, path) == 404
    assert status(port, "/", Host="example.org") == 403


def test_the_page_follows_edits_and_survives_a_mistake(port, tmp_path, browser):
    page = browser.new_page()
    page.goto(f"http://127.0.0.1:{port}/fire/")
    (tmp_path / "fitreport.toml").write_text(CONFIG.replace("BUI", "BIU"))
    page.wait_for_selector("text=BIU")
    (tmp_path / "fitreport.toml").write_text(CONFIG)
    page.wait_for_selector("text=fitted to 59 rows")
    (tmp_path / "days.csv").write_text("".join(ALGERIA.read_text().splitlines(keepends=True)[:31]))
    assert page.wait_for_selector("text=fitted to 30 rows")
    page.close()


def test_the_site_works_under_a_sub_path(demo, browser):
    handler = partial(SimpleHTTPRequestHandler, directory=demo.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        base, page, replies = f"http://127.0.0.1:{server.server_port}/site/", browser.new_page(), []
        page.on("response", lambda reply: replies.append((reply.url.startswith(base), reply.ok)))
        page.goto(base)
        page.click("text=Fires in Brazil")
        page.click('[data-year="2004"]')
        page.click("text=← Fires, weather")
        page.wait_for_url(f"{base}index.html")
        page.close()
        server.shutdown()
    assert len(replies) > 4
    assert set(replies) == {(True, True)}
