"""A server and a real browser, for the tests of the page."""

import shutil

import pytest
from conftest import GLOSSARY, TOPICS, toy_sentences
from playwright.sync_api import expect, sync_playwright
from serving import serving

MARKUP = "<img src=x onerror=alert(1)>"
CHROMIUM = shutil.which("chromium")  # or else the one that `playwright install` fetched
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def site(toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "<i>.txt").write_text("\n".join(toy_sentences()), encoding="utf-8")
    words = TOPICS["money"].split()
    older = (line for line in toy_sentences(300) if not any(word in line for word in words))
    (folder / "old.txt").write_text("\n".join(older), encoding="utf-8")
    more = "".join(f"{word},noun,thing {n}\n" for word in words for n in range(5))
    (folder / "d.csv").write_text(f"{GLOSSARY}{more}flute,noun,a song {MARKUP}\n")
    options = "--vectors", toy / "vectors", "--probe", toy / "vectors", "--edits", folder / "edits"
    options += "--corpus", folder / "old.txt"
    with (
        serving(
            *options, "--corpus", folder / "<i>.txt", "--dictionary", folder / "d.csv"
        ) as address,
        sync_playwright() as playwright,
    ):
        yield playwright.chromium.launch(executable_path=CHROMIUM), address


@pytest.fixture
def page(site, request):
    """A phone's by default. No script may fail, nothing may overflow or come from afar."""
    (browser, address), width = site, getattr(request, "param", 360)
    context = browser.new_context(viewport={"width": width, "height": 700}, has_touch=True)
    page, faults = context.new_page(), []
    context.on("weberror", lambda error: faults.append(error.error))
    page.on("request", lambda request: request.url.startswith(address) or faults.append(request))
    page.goto(address)
    yield page
    assert page.evaluate("() => document.documentElement.scrollWidth") <= width
    assert (faults, page.locator("img").count()) == ([], 0)
    context.close()


def view(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    return page.locator(f"[data-view={name.lower()}]")


def retype(box, text):
    """With real keys: `fill` would pass a box that cancels them."""
    box.press("ControlOrMeta+a")
    box.press_sequentially(text)


def entered(box, text):
    retype(box, text)
    box.press("Enter")


def address_of(page):
    return page.url.split("#")[0]


def opened(page, text, name="a.txt"):
    shown = page.locator("[data-view=read]")
    data = text if isinstance(text, bytes) else text.encode()
    shown.get_by_label("Open a file").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": data}
    )
    return shown


def saved(page, shown, kind, name):
    with page.expect_download() as download:
        shown.locator(f".exports.{kind}").get_by_role("button", name=name).click()
    return download.value.path().read_text(encoding="utf-8")
