"""Take the manual's screenshot of the page. It needs Chromium, and a Chinese font installed."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "page.png"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browser", default=shutil.which("chromium"), help="Chromium's path")
    executable = parser.parse_args().browser
    command = [sys.executable, "-m", "cijie", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            take(server.stderr.readline().split()[-1], executable)
        finally:
            server.kill()


def take(address: str, executable: str | None) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=["--disable-quic"])
        page = browser.new_page(viewport={"width": 1080, "height": 1200}, locale="en")
        page.goto(address)
        page.get_by_role("radio", name="Standards").check()
        page.get_by_text("What the standards are").click()
        page.wait_for_selector("tr:has-text('。')")
        clip = {"x": 0, "y": 0, "width": 1080, "height": page.locator("footer").bounding_box()["y"]}
        page.screenshot(path=PICTURE, clip=clip, animations="disabled")


if __name__ == "__main__":
    main()
