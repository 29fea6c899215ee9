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


def text_of(element):
    return element.get_property("textContent")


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

    def find(self, selector, text="", then=text_of):
        """What `then` gives for the first that has `text`. One that is drawn anew meanwhile is looked for again."""

        def found():
            elements = self.driver.find_elements(By.CSS_SELECTOR, selector)
            element = next((one for one in elements if text in text_of(one)), None)
            # In a list, since `then` may give None.
            return element and [then(element)]

        return self.until(found, f"There is no {selector} with {text!r}.")[0]

    def click(self, selector, text=""):
        self.find(selector, text)
        self.look()
        self.find(selector, text, then=lambda element: element.click())

    @contextmanager
    def slow_click(self, selector, text=""):
        """The button is held down for the length of the block."""
        self.find(
            selector,
            text,
            then=lambda element: self.mouse().pointer_move(0, 0, origin=element).pointer_down().perform(),
        )
        yield
        self.mouse().pointer_up().perform()

    def mouse(self):
        return self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})

    def drag(self, selector, *, down):
        with self.slow_click(selector):
            self.mouse().pointer_move(0, down, duration=200, origin="pointer").perform()

    def look(self):
        self.evaluate(f"({LOOK})({GLANCE_MS})")

    def press(self, keys):
        """At the pace of a person who looks at the note first."""
        self.look()
        self.driver.actions.sequence("key", "keyboard").send_keys(keys).perform()


if __name__ == "__main__":
    sys.exit(not program())
