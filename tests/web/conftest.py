"""One server and one browser for all the tests of the workbench."""

import os
import shutil
import threading
from pathlib import Path

import pytest

from parlour.web.server import workbench

FILES = sorted((Path(__file__).parent / "games").glob("*.py"))
FEATURES_OFF = [
    # Chromium's own toolbar and address box are web pages, whose redrawing doubles the cost of each navigation.
    "InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,WebUIReloadButton",
    "RenderDocument,SpareRendererForSitePerProcess",
    # This list replaces Playwright's, so it repeats those that keep a browser steady and off the network.
    "AimEnabled,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,LensOverlay",
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,Translate",
]
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
QUIET.append(f"--disable-features={','.join(FEATURES_OFF)}")


@pytest.fixture(scope="session")
def server():
    with workbench(FILES, port=0, workers=2, time_limit=60) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True)
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def app(server, monkeypatch):
    """A request waits for its result however slow the machine, unless a test lowers PATIENCE."""
    monkeypatch.setitem(server.app.config, "PATIENCE", 60)
    return server.app


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture(scope="package")
def browser():
    """Playwright runs an event loop in this thread, so it must stop before the tests of other folders."""
    names = [os.environ["PARLOUR_BROWSER"]] if os.environ.get("PARLOUR_BROWSER") else None
    names = names or ["chromium", "chromium-browser", "google-chrome"]
    missing = pytest.fail if os.environ.get("PARLOUR_REQUIRE_BROWSER") == "1" else pytest.skip
    executable = next(filter(None, map(shutil.which, names)), None)
    if executable is None:
        missing(f"No browser: looked for {', '.join(names)}. Install Chromium, or set PARLOUR_BROWSER.")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("Playwright is not installed.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=QUIET)
        yield browser
        browser.close()


class Tab:
    """A browser tab on the workbench. `page` is Playwright's."""

    def __init__(self, page, address):
        self.page, self.address, self.faults = page, address, []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda note: "Content Security Policy" in note.text and self.faults.append(note.text))
        page.on("request", lambda sent: sent.url.startswith((address, "data:")) or self.faults.append(sent.url))

    def open(self, path):
        return self.page.goto(self.address + path)

    def fact(self, name):
        return self.page.locator(f'[data-fact="{name}"]').first.inner_text()

    def heading(self):
        return self.page.locator("#result h2").first.inner_text()

    def error(self):
        return self.page.locator("#error").inner_text()

    def rows(self, caption):
        rows = self.page.get_by_role("table", name=caption).locator("tbody tr")
        rows.first.wait_for()
        return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.innerText.trim()))")

    def follow(self, name, role="link"):
        with self.page.expect_navigation():
            self.page.get_by_role(role, name=name, exact=True).first.click()

    def press(self, key):
        """Press a key that leads to another page."""
        with self.page.expect_navigation():
            self.page.keyboard.press(key)

    def fits_a_phone(self):
        self.page.set_viewport_size({"width": 360, "height": 740})
        return self.page.evaluate("document.documentElement.scrollWidth") <= 360

    def unlabelled(self):
        fields = self.page.locator("input:not([type=hidden]), select, textarea")
        return fields.evaluate_all("fields => fields.filter(field => !field.labels.length).map(field => field.name)")


@pytest.fixture(scope="package")
def shared_tab(browser, server):
    page = browser.new_page()
    yield Tab(page, f"http://127.0.0.1:{server.port}")
    page.close()


@pytest.fixture
def tab(shared_tab, app):
    """It fails the test on a script error, a dialog, a breach of the policy or a request to anywhere else."""
    shared_tab.faults.clear()
    shared_tab.page.set_viewport_size({"width": 1100, "height": 800})
    yield shared_tab
    assert shared_tab.faults == []
