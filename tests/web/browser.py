#!/usr/bin/env python3
"""Serves target/web on 127.0.0.1, and flies it in headless Chromium. Needs Selenium and ChromeDriver."""

import csv
import functools
import gzip
import http.server
import json
import os
import re
import shutil
import tempfile
import threading
import tomllib
import unittest
import zlib
from collections.abc import Callable
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).resolve().parents[2] / "target"))
RELEASED = Path(__file__).resolve().parents[1] / "fixtures/release-2/web"
FLAGS = (
    "--headless --window-size=1280,860 --use-angle=swiftshader --enable-unsafe-swiftshader --disable-quic "
    "--no-first-run --disable-background-networking --disable-component-update --disable-sync"
)


Point = tuple[int, int]

# Places on a 1280×720 page, on a 390×700 phone and on a 768×1024 tablet.
BUILD, CRATE_TOOL = (494, 16), (205, 47)
OPEN, SAVE_SCENARIO, SAVE_RECORDING, COPY_LINK = (905, 15), (980, 15), (1085, 15), (1185, 15)
SPEED_SLIDER, SPEED_NUMBER = (1130, 230), (1230, 230)
PHONE_LEFT, PHONE_THRUST, PHONE_FIRE, PHONE_SCENES, PHONE_SECOND_SCENE = (36, 610), (293, 610), (354, 610), (60, 22), (190, 210)
SAVE_TABLE, SAVE_TRACES = (219, 334), (307, 334)
TABLET_ANGLE_SLIDER, TABLET_ROW = (630, 801), 41
FALLING = "[[projectile]]\nname = 'stone'\nposition = [7, 0]\n"


# Width and height in CSS pixels, and device pixels to each of those.
Screen = tuple[int, int, float]


class PlainServer(http.server.SimpleHTTPRequestHandler):
    """Like many servers, it does not know WebAssembly's type."""

    extensions_map = {".wasm": "application/octet-stream"}

    def log_message(self, *_: object) -> None:
        pass


class Browser(unittest.TestCase):
    page: webdriver.Chrome
    has_webgl = True

    def tearDown(self) -> None:
        """Every test ends with a clean console, and with a lab that still answers a key."""
        self.assert_clean_console()
        if self.has_webgl:
            self.assertFalse(self.page.find_element("id", "status").is_displayed())
            self.page.execute_script("share.close(); glcanvas.focus()")
            driver = re.search(r"driven by \S+", self.label()).group()
            ActionChains(self.page).send_keys("m").perform()
            self.wait_for(lambda: driver not in self.label())
            self.assert_clean_console()

    def assert_clean_console(self) -> None:
        self.assertEqual([entry for entry in self.page.get_log("browser") if entry["level"] == "SEVERE"], [])

    def open(self, query: str = "", flags: str = "", is_phone: bool = False, phone: Screen = (390, 700, 2.0)) -> None:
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
        width, height, ratio = phone if is_phone else (1280, 720, 1.0)
        screen = {"width": width, "height": height, "deviceScaleFactor": ratio, "mobile": is_phone}
        self.page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.page.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": is_phone, "maxTouchPoints": 5})
        self.address = f"http://127.0.0.1:{server.server_port}/web/"
        self.page.get(self.address + query)

    def label(self) -> str:
        return self.page.execute_script("return document.getElementById('glcanvas')?.ariaLabel ?? ''")

    def wait_for(self, condition: Callable[[], object]) -> None:
        WebDriverWait(self.page, 180, 0.1).until(lambda _: condition())

    def wait_for_label(self, part: str) -> None:
        self.wait_for(lambda: part in self.label())
        self.wait_frames()

    def wait_frames(self, count: int = 4) -> None:
        script = "const [count, done] = arguments; (function next(n) { n ? requestAnimationFrame(() => next(n - 1)) : done() })(count)"
        self.page.execute_async_script(script, count)

    def stored(self) -> str:
        return self.page.execute_script("return JSON.stringify(localStorage)")

    def position(self) -> list[float]:
        return [float(part) for part in re.search(r"at (\S+), (\S+) m", self.label()).groups()]

    def mouse(self, kind: str, point: Point, button: str = "left") -> None:
        event = {"type": f"mouse{kind}", "x": point[0], "y": point[1], "button": button, "clickCount": 1}
        self.page.execute_cdp_cmd("Input.dispatchMouseEvent", event)
        self.wait_frames(2)

    def click(self, point: Point) -> None:
        self.mouse("Pressed", point)
        self.mouse("Released", point)

    def touch(self, kind: str, *points: Point, frames: int = 4) -> None:
        """`points` are all the fingers that are then down."""
        fingers = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(points)]
        self.page.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
        self.wait_frames(frames)

    def tap(self, point: Point) -> None:
        # On a slow machine, a few frames are long enough for a held Fire to repeat.
        self.touch("Start", point, frames=0)
        self.touch("End")

    def type_speed(self, text: str) -> None:
        self.click(SPEED_NUMBER)
        ActionChains(self.page).send_keys(text + Keys.ENTER).perform()
        self.wait_frames(len(text) + 4)

    def saved(self, button: Point = SAVE_SCENARIO, name: str = "cannon-tuned.toml") -> str:
        self.click(button)
        file = self.downloads / name
        self.wait_for(lambda: file.exists() and file.stat().st_size)
        text = file.read_text()
        file.unlink()
        return text

    def test_arrows_move_the_ship_and_m_toggles(self) -> None:
        self.open()
        self.wait_for_label("Scene ship, driven by rapier")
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

    def test_the_address_picks_a_scene_and_follows_it_and_a_pasted_number_is_saved(self) -> None:
        self.open("?scene=cannon#top")
        self.wait_for_label("Scene cannon")
        self.click(SPEED_NUMBER)
        self.page.execute_script("""
            const [clipboardData, keys] = [new DataTransfer(), {key: "v", code: "KeyV", ctrlKey: true}];
            clipboardData.setData("Text", "37");
            glcanvas.dispatchEvent(new KeyboardEvent("keydown", keys));
            dispatchEvent(new ClipboardEvent("paste", {clipboardData}));""")
        self.wait_frames()
        ActionChains(self.page).send_keys(Keys.ENTER).perform()
        self.wait_frames()
        self.assertIn("speed = 37\n", self.saved())
        self.assertIn("[[input]]", self.saved(SAVE_RECORDING, "cannon-flight.toml"))
        ActionChains(self.page).send_keys("4").perform()
        self.wait_for(lambda: self.page.current_url == self.address + "?scene=boat")

    def test_tuning_outlasts_a_reload_and_travels_in_a_link(self) -> None:
        self.open("?scene=cannon")
        self.wait_for_label("Scene cannon")
        self.type_speed("41,5")
        self.page.refresh()
        self.wait_for_label("as you last tuned it")
        self.assertIn("speed = 41.5\n", self.saved())
        self.click(COPY_LINK)
        self.wait_for(self.page.find_element("id", "share").is_displayed)
        link = self.page.find_element("id", "link").get_property("value")
        self.assert_clean_console()

        self.page.execute_script("localStorage.clear()")
        self.page.get(link)
        self.wait_for_label("Scene cannon (link)")
        self.assertIn("speed = 41.5\n", self.saved())
        self.page.get(link[:-9])
        self.wait_for_label("damaged or cut short")

    def test_no_event_enters_a_frame_that_is_under_way(self) -> None:
        self.open("?scene=cannon")
        self.wait_for_label("Scene cannon")
        # The lab calls this service in mid-frame, and a browser dispatches these events at once.
        self.page.execute_script("""
            const copyLink = services.copyLink;
            services.copyLink = (ending) => {
              for (const name of ["resize", "focus", "blur"]) dispatchEvent(new Event(name));
              for (const name of ["mousemove", "mouseup"]) dispatchEvent(new MouseEvent(name));
              for (const name of ["keydown", "keyup"]) glcanvas.dispatchEvent(new KeyboardEvent(name, {key: "4", code: "Digit4"}));
              copyLink(ending);
            };""")
        self.click(COPY_LINK)
        self.assert_clean_console()
        # The key was put off, not lost.
        self.wait_for_label("Scene boat")
        self.page.save_screenshot(str(TARGET / "link.png"))

    def test_a_released_link_and_released_tuning_open_whole(self) -> None:
        self.open((RELEASED / "link.txt").read_text().strip())
        self.wait_for_label("Scene cannon (link)")
        stored: dict[str, str] = json.loads((RELEASED / "local-storage.json").read_text())
        [tuning] = stored.values()
        self.assertEqual(tomllib.loads(self.saved()), tomllib.loads(tuning))
        self.page.execute_script("Object.assign(localStorage, arguments[0])", stored)
        self.page.get(self.address + "?scene=cannon")
        self.wait_for_label("as you last tuned it")
        self.assertEqual(tomllib.loads(self.saved()), tomllib.loads(tuning))

    def test_tuning_of_a_built_in_scene_that_has_since_changed_is_kept(self) -> None:
        self.open()
        self.wait_for_label("Scene ship")
        for scene, old, new in [("golf", "74.66", "70"), ("squadron", "thrust = 22", "thrust = 25")]:
            lines = (RELEASED.parent / f"scenes/{scene}.toml").read_text().splitlines(keepends=True)
            released = "".join(line for line in lines if not line.startswith("#"))
            key, tuning = f"dragline {scene} {zlib.adler32(released.encode()):08x}", released.replace(old, new)
            self.page.execute_script("Object.assign(localStorage, arguments[0])", {key: tuning})
            self.page.get(f"{self.address}?scene={scene}")
            self.wait_for_label("as you last tuned it")
            self.assertEqual(tomllib.loads(self.saved(name=f"{scene}-tuned.toml")), tomllib.loads(tuning))

    def test_a_file_opens_by_the_button_and_by_a_drop(self) -> None:
        self.open()
        self.wait_for_label("Scene ship")
        self.page.execute_script("file.onclick = (event) => { event.preventDefault(); window.isAsked = true }")
        self.click(OPEN)
        self.wait_for(lambda: self.page.execute_script("return window.isAsked"))
        (self.downloads / "хлеб.toml").write_text(FALLING)
        self.page.find_element("id", "file").send_keys(str(self.downloads / "хлеб.toml"))
        self.wait_for_label("Scene хлеб.toml, driven by rapier: stone at 7.0")
        self.page.refresh()
        self.wait_for_label("Scene хлеб.toml")

        for name, text, shown in [
            ("bad.toml", FALLING + "mass = 0,5", "bad.toml:4:"),
            ("blank.toml", "# To do\n", "blank.toml is empty"),
            ("cannon", FALLING, "Scene cannon (file)"),
            ("é.toml", FALLING, "Scene é.toml"),
        ]:
            (self.downloads / name).write_text(text)
            dragged = {"items": [], "files": [str(self.downloads / name)], "dragOperationsMask": 1}
            for kind in ["dragEnter", "dragOver", "drop"]:
                self.page.execute_cdp_cmd("Input.dispatchDragEvent", {"type": kind, "x": 400, "y": 300, "data": dragged})
            self.wait_for_label(shown)

    def test_a_phone_flies_picks_a_scene_and_fires_by_touch_alone(self) -> None:
        self.open(is_phone=True)
        self.wait_for_label("Scene ship")
        self.touch("Start", PHONE_THRUST)
        self.touch("Start", PHONE_THRUST, PHONE_LEFT)
        self.wait_for(lambda: self.position()[0] < -2)
        self.touch("End")
        self.tap(PHONE_SCENES)
        self.wait_frames(10)
        self.tap(PHONE_SECOND_SCENE)
        self.wait_for_label("Scene cannon")
        self.tap(PHONE_FIRE)
        # The scene's own shot lands here, so the tap has not moved the barrel. On a busy machine a tap
        # can last long enough to fire twice.
        self.wait_for(lambda: re.search(r"ball#\d at 64.1, 0.0 m", self.label()))
        self.page.save_screenshot(str(TARGET / "phone.png"))

    def point_the_cannon_on(self, phone: Screen) -> None:
        self.open("?scene=cannon", is_phone=True, phone=phone)
        self.wait_for_label("Scene cannon")
        self.wait_frames(20)
        self.page.save_screenshot(str(TARGET / f"phone-{phone[0]}.png"))
        self.tap((200, 330))
        # A tap is kept only if the camera can turn it into a point in the scene.
        self.wait_for(lambda: "towards" in self.stored())

    def test_a_small_phone_shows_the_cannon_so_that_a_tap_can_point_it(self) -> None:
        self.point_the_cannon_on((320, 568, 2.0))

    def test_so_does_one_whose_pixel_ratio_is_not_whole(self) -> None:
        self.point_the_cannon_on((360, 640, 1.5))

    def test_a_swipe_from_a_slider_scrolls_and_the_next_touch_finds_the_list_there(self) -> None:
        self.open("?scene=cannon", is_phone=True, phone=(768, 1024, 1.0))
        self.wait_for_label("Scene cannon")
        self.page.save_screenshot(str(TARGET / "tablet.png"))
        (x, y), row = TABLET_ANGLE_SLIDER, TABLET_ROW
        self.touch("Start", (x, y))
        for step in range(1, 5):
            self.touch("Move", (x, y - step * row // 4))
        self.touch("End")
        self.assertNotIn("projectile", self.stored())
        # The slider for the mass is now where that for the angle was.
        self.tap((x, y))
        self.wait_for(lambda: "projectile" in self.stored())
        [ball] = tomllib.loads(*json.loads(self.stored()).values())["projectile"]
        self.assertTrue(ball["angle"] == 50 and ball["mass"] != 0.145, ball)

    def test_two_shots_are_kept_and_saved_as_a_table_and_as_traces(self) -> None:
        self.open("?scene=cannon")
        self.wait_for_label("ball at 64.1, 0.0 m")
        self.type_speed("36km/h")
        ActionChains(self.page).send_keys(" ").perform()
        self.wait_for(lambda: re.search(r"ball#\d at \d\.\d, 0.0 m", self.label()))
        ActionChains(self.page).send_keys("k").perform()
        self.wait_frames(10)
        self.page.save_screenshot(str(TARGET / "shots.png"))
        table = list(csv.DictReader(self.saved(SAVE_TABLE, "cannon-shots.csv").splitlines()))
        self.assertEqual([round(float(row["speed (m/s)"]), 9) for row in table], [30, 10])
        traces = csv.DictReader(self.saved(SAVE_TRACES, "cannon-traces.csv").splitlines())
        self.assertEqual([row["body"] for row in traces if row["t (s)"] == "0"], ["shot 1", "shot 2"])
        ActionChains(self.page).send_keys(Keys.ESCAPE).perform()
        self.wait_frames()

    def test_a_crate_is_added_in_the_builder_and_outlasts_a_reload(self) -> None:
        self.open("?scene=cannon")
        self.wait_for_label("Scene cannon")
        for point in [BUILD, CRATE_TOOL, (500, 250)]:
            self.click(point)
            self.wait_frames()
        self.page.save_screenshot(str(TARGET / "building.png"))
        self.page.refresh()
        self.wait_for_label("as you last tuned it")
        self.assertIn('[[crate]]\nname = "crate-1"', self.saved())

    def test_the_browser_keeps_its_own_keys_and_a_drag_ends_outside_the_page(self) -> None:
        self.open("?scene=cannon")
        self.wait_for_label("Scene cannon")
        is_taken = "return !glcanvas.dispatchEvent(new KeyboardEvent(arguments[0], {...arguments[1], cancelable: true}))"
        self.assertFalse(self.page.execute_script(is_taken, "keydown", {"key": "F5", "code": "F5"}))
        self.assertFalse(self.page.execute_script(is_taken, "keydown", {"key": "r", "code": "KeyR", "ctrlKey": True}))
        self.assertTrue(self.page.execute_script(is_taken, "contextmenu", {}))

        self.mouse("Pressed", SPEED_SLIDER)
        self.mouse("Moved", (1400, SPEED_SLIDER[1]))
        self.mouse("Released", (1400, SPEED_SLIDER[1]))
        self.mouse("Moved", (1080, SPEED_SLIDER[1]), "none")
        ActionChains(self.page).key_down(Keys.CONTROL).send_keys("s").key_up(Keys.CONTROL).perform()
        self.wait_for_label("Downloaded cannon-tuned.toml")
        self.wait_for((self.downloads / "cannon-tuned.toml").exists)
        self.assertIn("speed = 900\n", (self.downloads / "cannon-tuned.toml").read_text())
        self.assertIn(": ball at", self.label())

    def test_a_lost_context_says_so_and_comes_back_with_its_tuning(self) -> None:
        self.open("?scene=cannon")
        self.wait_for_label("Scene cannon")
        self.type_speed("41")
        self.page.execute_script("window.loss = gl.getExtension('WEBGL_lose_context'); loss.loseContext()")
        self.wait_for(lambda: "your tuning is kept" in self.page.find_element("id", "status").text)
        self.page.execute_script("loss.restoreContext()")
        self.wait_for_label("as you last tuned it")

    def test_it_says_when_webgl_is_missing(self) -> None:
        self.has_webgl = False
        self.open(flags="--disable-3d-apis")
        self.wait_for(lambda: "needs WebGL" in self.page.find_element("id", "status").text)


class Files(unittest.TestCase):
    def test_it_is_under_two_and_a_half_megabytes_gzipped(self) -> None:
        sizes = [len(gzip.compress(path.read_bytes())) for path in (TARGET / "web").iterdir()]
        self.assertTrue(1_000_000 < sum(sizes) < 2_500_000, sum(sizes))


if __name__ == "__main__":
    unittest.main()
