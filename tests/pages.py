"""What the tests of the report and of the live board share."""

import os
from pathlib import Path

import chess

ENGINE = os.environ.get("PLUMBLINE", Path(__file__).resolve().parent.parent / "plumbline")
HOSTILE = "</script><img src=x onerror=alert(1)>"
PHONES = [(320, 568), (390, 844), (568, 320), (844, 390)]
DESKS = [(768, 1024), (1280, 720)]

# The least contrast of any text in the page with what is behind it.
CONTRAST = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (v) => (v <= 10 ? v / 3294 : ((v / 255 + 0.055) / 1.055) ** 2.4);
  const light = (colour) => [0.2126, 0.7152, 0.0722].reduce(
    (sum, weight, i) => sum + weight * linear(channels(colour)[i]), 0.05);
  const behind = (it) => {
    const colour = getComputedStyle(it).backgroundColor;
    return channels(colour)[3] === 0 ? behind(it.parentElement) : colour;
  };
  const texts = [...document.body.querySelectorAll(":not(svg *, :disabled)")].filter((it) =>
    it.checkVisibility() && [...it.childNodes].some((node) => node.data?.trim()));
  return Math.min(...texts.map((it) => {
    const ratio = light(getComputedStyle(it).color) / light(behind(it));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


def centre(page, square):
    box = page.locator("#board").bounding_box()
    file, rank = chess.FILE_NAMES.index(square[0]), int(square[1])
    if page.evaluate("view.bottom") == "black":
        file, rank = 7 - file, 9 - rank
    return box["x"] + box["width"] * (file + 0.5) / 8, box["y"] + box["height"] * (8.5 - rank) / 8


def press(page, square):
    if page.evaluate("navigator.maxTouchPoints"):
        page.touchscreen.tap(*centre(page, square))
    else:
        page.mouse.click(*centre(page, square))


def pieces(page):
    return set(page.locator("#board").get_attribute("aria-label").split(", "))
