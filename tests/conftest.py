"""Lets the tests import the scripts, and gives them Chromium, or the browser that FIREFOX names."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from pages import PHONES
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parent.parent / "scripts"))


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        if firefox := os.environ.get("FIREFOX"):
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
            return
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def open_page(browser):
    """A page must log nothing, fetch nothing from elsewhere, and make no markup of any text."""
    trouble, pages = [], []

    def open_at(address, size=(1280, 720), **options):
        viewport = {"width": size[0], "height": size[1]}
        options["has_touch"] = size in PHONES
        if browser.browser_type.name == "firefox":
            # A stock Firefox cannot be told to pretend any of these.
            media = ["color_scheme", "reduced_motion", "forced_colors", "contrast"]
            options = dict.fromkeys(media, "null")
        page = browser.new_page(viewport=viewport, **options)
        own = (address.split("#")[0], "data:", "blob:")
        page.on("request", lambda asked: asked.url.startswith(own) or trouble.append(asked.url))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.goto(address)
        pages.append(page)
        return page

    yield open_at
    for page in pages:
        assert page.locator("img").count() == 0
        page.close()
    assert not trouble
