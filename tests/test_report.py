"""The annotated games under python-chess, and the HTML report in headless Chromium."""

import io
import os
import shutil
import subprocess
from pathlib import Path

import chess.pgn
import pytest
from playwright.sync_api import expect, sync_playwright

ENGINE = Path(__file__).resolve().parent.parent / "plumbline"
HOSTILE = "</script><img src=x onerror=alert(1)>"
GAMES = f"""[White "{HOSTILE}"]
[Black "Réti"]

1. e4 {{ [%clk 0:05:00] {HOSTILE} }} e5 $14 (1... c5 2. Nf3 (2. c3 -- 3. d4)) 2. Qh5 ; early
Nc6 3. Bc4 Nf6 4. Qxf7# 1-0

[Variant "Chess960"]
[FEN "1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1 b GBgb - 0 9"]

9... 0-0-0 10. 0-0 *

1. d4 d5 *
"""


@pytest.fixture(scope="module")
def annotated(tmp_path_factory):
    page = tmp_path_factory.mktemp("report") / "report.html"
    command = [ENGINE, "annotate", "-", "--depth", "8", "--html", page]
    pgn = subprocess.run(command, input=GAMES.encode(), capture_output=True, check=True).stdout
    return pgn.decode(), page


def test_python_chess_reads_the_games_with_all_that_was_in_them(annotated):
    stream = io.StringIO(annotated[0])
    games = list(iter(lambda: chess.pgn.read_game(stream), None))
    assert [(game.errors, len(list(game.mainline()))) for game in games] == [
        ([], 7),
        ([], 2),
        ([], 2),
    ]
    moves = list(games[0].mainline())
    assert moves[0].clock() == 300 and HOSTILE in str(games[0])
    assert moves[1].nags == {14} and moves[0].variations[1].san() == "c5"
    assert moves[5].nags == {chess.pgn.NAG_BLUNDER} and moves[5].eval().white().mate() == 1


@pytest.mark.parametrize("width", [360, 1280])
def test_the_report_works_offline_by_keys_and_clicks(annotated, width):
    with sync_playwright() as playwright:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
        trouble = []
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.goto(annotated[1].as_uri())

        expect(page.locator("h1")).to_contain_text(HOSTILE)
        page.keyboard.press("ArrowRight")
        expect(page.locator("#note")).to_contain_text(HOSTILE)
        page.locator("#moves .blunder").click()
        expect(page.locator("#note")).to_contain_text("This allows mate in 1")
        expect(page.locator("#board .marked")).to_have_count(1)
        expect(page.locator("#board use")).to_have_count(32)
        page.locator("#note .line").last.get_by_text("Qxf7#").click()
        expect(page.locator("#board use")).to_have_count(31)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.locator("#games").select_option(index=1)
        page.keyboard.press("End")
        expect(page.locator("#note")).to_contain_text("10. O-O")
        assert page.locator("img").count() == 0 and not trouble
