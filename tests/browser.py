"""Starts Chromium for the tests that look at pages."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]  # an imitated one costs much
PATIENCE = 60_000  # ms: the machine may be busy
SCREEN = {"width": 1280, "height": 720}
expect.set_options(timeout=PATIENCE)


@contextmanager
def chromium(program, **options):
    """A window of 1280 × 720. A thread can run only one Playwright, so no fixture keeps it for the session."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=QUIET + NO_GPU)
        context = browser.new_context(viewport=SCREEN, **options)
        context.set_default_timeout(PATIENCE)
        yield context
        browser.close()


@contextmanager
def watched(tab, may_request):
    """Lends a tab to one test, as a new one takes a second. Its pages may neither log nor fail."""
    trouble = []
    listeners = {
        "pageerror": lambda error: trouble.append(error),
        "console": lambda message: trouble.append(message.text),
        "request": lambda request: may_request(request.url) or trouble.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    tab.set_viewport_size(SCREEN)
    tab.emulate_media(media="null")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert trouble == []
