"""The Firefox that users have, driven through Marionette. Playwright needs a build of its own.

As a script, it exits with 0 if there is one.
"""

import gc
import os
import shutil
import sys
from contextlib import contextmanager

from marionette_driver import By, Wait
from marionette_driver.errors import StaleElementException
from marionette_driver.marionette import Marionette

from tests.browser.lab import GLANCE_MS, IS_READY, LAPTOP, LOOK, Notebook

PLACES = [
    "firefox-esr",
    "firefox",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    os.path.expandvars(r"%ProgramFiles%\Mozilla Firefox\firefox.exe"),
]
#: The widgets' code is loaded from blob: URLs. Errors from elsewhere are JupyterLab's own.
NOTE_ERRORS = """window.errors = [];
const note = error => error?.stack?.includes("blob:") && errors.push(`${error}\n${error.stack}`);
addEventListener("error", ({error}) => note(error));
addEventListener("unhandledrejection", ({reason}) => note(reason));"""


def program():
    return os.environ.get("FIREFOX") or next(filter(None, map(shutil.which, PLACES)), None)


@contextmanager
def started(folder, *, dark=False):
    """Its profile and its log go to `folder`."""
    prefs = {"ui.systemUsesDarkTheme": int(dark), "layout.css.prefers-color-scheme.content-override": int(not dark)}
    options = {"workspace": str(folder), "gecko_log": str(folder), "prefs": prefs, "headless": True}
    driver = Marionette(bin=program(), app="fxdesktop", port=0, **options)
    try:
        driver.start_session({"unhandledPromptBehavior": "accept"})
        yield Firefox(driver)
    finally:
        driver.cleanup()
        # The profile is removed with this. As Python exits, that would fail.
        driver.instance = None
        gc.collect()


class Firefox:
    """Elements go by CSS selectors, and each step waits for its own."""

    def __init__(self, driver):
        self.driver = driver
        driver.set_window_rect(**LAPTOP)
        driver.set_window_rect(width=LAPTOP["width"], height=2 * LAPTOP["height"] - self.evaluate("innerHeight"))

    def evaluate(self, expression):
        """A promise is waited for."""
        return self.driver.execute_script(f"return {expression}", sandbox=None)

    def open_notebook(self, address=None):
        """Without an `address`, the page is reloaded."""
        if address:
            self.driver.navigate(address)
        else:
            self.driver.refresh()
        self.driver.execute_script(NOTE_ERRORS, sandbox=None)
        self.until(lambda: self.evaluate(IS_READY), "The kernel does not start.")

    def command(self, name):
        self.evaluate(f"window.jupyterapp.commands.execute({name!r}).then(() => null)")

    def save(self):
        self.evaluate(f"{Notebook.CURRENT}.context.save()")

    def until(self, condition, failure):
        wait = Wait(self.driver, timeout=90, ignored_exceptions=StaleElementException)
        return wait.until(lambda _: condition(), message=failure)

    def find(self, selector, text=""):
        """The first that has `text`."""

        def found():
            elements = self.driver.find_elements(By.CSS_SELECTOR, selector)
            return next((one for one in elements if text in one.get_property("textContent")), None)

        return self.until(found, f"There is no {selector} with {text!r}.")

    def click(self, selector, text=""):
        element = self.find(selector, text)
        self.look()
        element.click()

    def drag(self, selector, *, down):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(0, 0, origin=self.find(selector)).pointer_down()
        mouse.pointer_move(0, down, duration=200, origin="pointer").pointer_up().perform()

    def look(self):
        self.evaluate(f"({LOOK})({GLANCE_MS})")

    def press(self, keys):
        """At the pace of a person who looks at the note first."""
        self.look()
        self.driver.actions.sequence("key", "keyboard").send_keys(keys).perform()


if __name__ == "__main__":
    sys.exit(not program())
