"""How long the page can keep a key waiting, with a long text in each view. Needs Chromium."""

import json
import shutil
import subprocess
import sys
import textwrap

from common import parser, print_table, timing_lines
from playwright.sync_api import Page, sync_playwright

N_CHARACTERS = 4700
VIEWS = ["Words", "Standards", "Search terms", "Keywords"]
# Each pause is long enough to start a request, so that the next key meets its drawing.
PAUSES_MS = range(200, 800, 100)


def typing_tasks(page: Page, view: str, text: str) -> list[object]:
    """A key waits at most for the task that the page's thread is in. In CPU time, from a trace."""
    page.get_by_role("radio", name=view, exact=True).check()
    page.locator("#text").fill(text)
    page.wait_for_selector("[data-state=ready]")
    browser = page.context.browser
    browser.start_tracing(page=page, categories=["disabled-by-default-devtools.timeline"])
    for pause in PAUSES_MS:
        page.keyboard.press("a", delay=pause)
    page.wait_for_selector("[data-state=ready]")
    events = json.loads(browser.stop_tracing())["traceEvents"]
    threads = {e["tid"] for e in events if e["args"].get("name") == "CrRendererMain"}
    tasks = [e.get("tdur", 0) for e in events if e["name"] == "RunTask" and e["tid"] in threads]
    return [view, round(max(tasks) / 1000)]


def main() -> None:
    text = "".join(timing_lines(parser(__doc__).parse_args()))[:N_CHARACTERS]
    text = "\n".join(textwrap.wrap(text, 200))
    command = [sys.executable, "-m", "cijie", "serve", "--port", "0", "-m", "fast"]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(locale="en")
            page.goto(server.stderr.readline().split()[-1])
            rows = [typing_tasks(page, view, text) for view in VIEWS]
        finally:
            server.kill()
    print_table(["View", "Longest task, ms"], rows)


if __name__ == "__main__":
    main()
