"""Opening pages in Chromium, using them, and inspecting them for WCAG 2.2 AA and for width."""

from axe_playwright_python.base import AXE_SCRIPT
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect

PATIENCE_MS = 20_000

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# A theme changes nothing but colours, and a width nothing but what fits.
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
SIZE_RULES = ["target-size", "scrollable-region-focusable"]

RUN_AXE = """async (runOnly) => {
  const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
  return violations.map(({ id, nodes }) =>
    `${id} (${nodes.length}): ${nodes[0].html.slice(0, 160)}`);
}"""
OVERFLOW = """() => {
  const { scrollWidth, clientWidth } = document.documentElement;
  return scrollWidth > clientWidth ? [`${scrollWidth} px wide on a phone`] : [];
}"""
# The first of each kind: a match has nine deals alike.
UNFOLD = """() => {
  const kinds = new Set();
  for (const fold of document.querySelectorAll("main details")) {
    if (!fold.className || !kinds.has(fold.className)) fold.open = true;
    kinds.add(fold.className);
  }
}"""


class Visits:
    """Opens pages, each in a browser profile of its own, and notes what goes wrong in them."""

    def __init__(self, browser, url):
        self.browser, self.url = browser, url
        self.problems, self.expected, self.contexts = [], [], []

    def __call__(self, path=None, user=None, width=1280, height=800, **options):
        """`options` are Playwright's: `java_script_enabled`, `color_scheme`, `locale`..."""
        options = {"locale": "en-GB", "reduced_motion": "reduce", **options}
        viewport = {"width": width, "height": height}
        context = self.browser.new_context(base_url=self.url, viewport=viewport, **options)
        context.set_default_timeout(PATIENCE_MS)
        self.contexts.append(context)
        if user:
            client = Client()
            client.force_login(user, "django.contrib.auth.backends.ModelBackend")
            name = settings.SESSION_COOKIE_NAME
            session = {"name": name, "value": client.cookies[name].value, "url": self.url}
            context.add_cookies([session])
        context.on("console", self._note_console)
        context.on("weberror", lambda failure: self.problems.append(str(failure.error)))
        context.on("request", self._note_request)
        page = context.new_page()
        if path:
            page.goto(path)
        return page

    def allow(self, *texts):
        """For a test that provokes an error, such as "status of 404" or "ERR_INTERNET"."""
        self.expected += texts

    def _note_console(self, message):
        if message.type == "error":
            self.problems.append(f"{message.text} ({message.location['url']})")

    def _note_request(self, request):
        if not request.url.startswith((f"{self.url}/", "data:", "blob:")):
            self.problems.append(f"Asked another host for {request.url}")

    def close(self):
        for context in self.contexts:
            context.close()
        return [p for p in self.problems if not any(text in p for text in self.expected)]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name, exact=True).click()


def tab_through(page, first, *others):
    page.keyboard.insert_text(first)
    for text in others:
        page.keyboard.press("Tab")
        page.keyboard.insert_text(text)
    page.keyboard.press("Enter")


def type_slip(page, *boxes):
    """From the keyboard alone."""
    expect(page.get_by_label("Table", exact=True)).to_be_focused()
    page.wait_for_load_state()
    page.keyboard.type("\n".join(map(str, boxes)) + "\n")


def faults(page):
    page.wait_for_load_state()
    page.evaluate(UNFOLD)
    page.evaluate(AXE_SCRIPT)
    page.emulate_media(color_scheme="light")
    found = too_wide(page) + page.evaluate(RUN_AXE, {"type": "tag", "values": WCAG})
    page.set_viewport_size({"width": 1280, "height": 800})
    page.emulate_media(color_scheme="dark")
    dark = page.evaluate(RUN_AXE, {"type": "rule", "values": COLOUR_RULES + SIZE_RULES})
    return found + [f"dark, 1280 px: {fault}" for fault in dark]


def too_wide(page):
    page.wait_for_load_state()
    page.evaluate(UNFOLD)
    page.set_viewport_size({"width": 360, "height": 740})
    return page.evaluate(OVERFLOW)
