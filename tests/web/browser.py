#!/usr/bin/env python3
"""Serves target/web on 127.0.0.1, and flies it in headless Chromium. Needs Selenium and ChromeDriver."""

import functools
import gzip
import http.server
import os
import re
import shutil
import tempfile
import threading
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).resolve().parents[2] / "target"))
FLAGS = (
    "--headless --window-size=1280,860 --use-angle=swiftshader --enable-unsafe-swiftshader --disable-quic "
    "--no-first-run --disable-background-networking --disable-component-update --disable-sync"
)


class PlainServer(http.server.SimpleHTTPRequestHandler):
    """Like many servers, it does not know WebAssembly's type."""

    extensions_map = {".wasm": "application/octet-stream"}

    def log_message(self, *_):
        pass


class Browser(unittest.TestCase):
    def open(self, query="", flags=""):
        handler = functools.partial(PlainServer, directory=TARGET)
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.downloads = Path(self.enterContext(tempfile.TemporaryDirectory()))

        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in f"{FLAGS} {flags}".split() + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.add_experimental_option("prefs", {"download.default_directory": str(self.downloads)})
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.page = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.addCleanup(self.page.quit)
        self.address = f"http://127.0.0.1:{server.server_port}/web/"
        self.page.get(self.address + query)

    def label(self):
        return self.page.find_element("id", "glcanvas").get_attribute("aria-label")

    def wait_for(self, condition):
        WebDriverWait(self.page, 60, 0.1).until(lambda _: condition())

    def position(self):
        return [float(part) for part in re.search(r"at (\S+), (\S+) m", self.label()).groups()]

    def test_arrows_move_the_ship_and_m_toggles_with_a_clean_console(self):
        self.open()
        self.wait_for(lambda: "Scene ship, driven by rapier" in self.label())
        self.assertFalse(self.page.find_element("id", "status").is_displayed())
        self.page.execute_script("addEventListener('keydown', e => window.scrolls ||= !e.defaultPrevented)")
        # Unflown, the ship drifts straight up.
        ActionChains(self.page).key_down(Keys.UP).key_down(Keys.LEFT).send_keys(" ").perform()
        self.wait_for(lambda: self.position()[0] < -2)
        ActionChains(self.page).key_up(Keys.UP).key_up(Keys.LEFT).perform()
        self.assertIs(self.page.execute_script("return window.scrolls"), False)
        ActionChains(self.page).send_keys("m").perform()
        self.wait_for(lambda: "driven by averaged-euler" in self.label())
        self.page.save_screenshot(str(TARGET / "web.png"))

        fills = "return [glcanvas.clientWidth - innerWidth, glcanvas.clientHeight - innerHeight]"
        self.assertEqual(self.page.execute_script(fills), [0, 0])
        for loaded in self.page.execute_script("return performance.getEntriesByType('resource').map(e => e.name)"):
            self.assertTrue(loaded.startswith(self.address), loaded)
        self.assertEqual([entry for entry in self.page.get_log("browser") if entry["level"] == "SEVERE"], [])

    def test_the_address_picks_a_scene_and_saving_downloads(self):
        self.open("?scene=cannon")
        self.wait_for(lambda: "Scene cannon" in self.label())
        width = self.page.execute_script("return innerWidth")
        for from_right, name in [(240, "cannon-tuned.toml"), (130, "cannon-flight.toml")]:
            actions = ActionChains(self.page)
            actions.w3c_actions.pointer_action.move_to_location(width - from_right, 50)
            actions.pause(0.5).click().perform()
            self.wait_for((self.downloads / name).exists)
            self.assertIn("drag_coefficient = 0.33", (self.downloads / name).read_text())

    def test_it_says_when_webgl_is_missing(self):
        self.open(flags="--disable-3d-apis")
        self.wait_for(lambda: "needs WebGL" in self.page.find_element("id", "status").text)

    def test_it_is_under_two_and_a_half_megabytes_gzipped(self):
        sizes = [len(gzip.compress(path.read_bytes())) for path in (TARGET / "web").iterdir()]
        self.assertTrue(1_000_000 < sum(sizes) < 2_500_000, sum(sizes))


if __name__ == "__main__":
    unittest.main()
