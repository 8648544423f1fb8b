"""The annotated games under python-chess, and the HTML report in headless Chromium."""

import io
import os
import shutil
import signal
import subprocess
from pathlib import Path

import chess.pgn
import pytest
from playwright.sync_api import expect, sync_playwright

ENGINE = os.environ.get("PLUMBLINE", Path(__file__).resolve().parent.parent / "plumbline")
HOSTILE = "</script><img src=x onerror=alert(1)>"
GAMES = f"""[White "{HOSTILE}"]
[Black "Réti"]
[Date "1924.03.??"]

1. e4 {{ [%clk 0:05:00] {HOSTILE} }} e5 $14 (1... c5!? 2. Nf3 (2. c3 -- 3. d4)) 2. Qh5 ; early
Nc6 3. Bc4 Nf6 4. Qxf7# 1-0

[Variant "Chess960"]
[FEN "1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1 b GBgb - 0 9"]

9... 0-0-0 10. 0-0 *

1. d4 d5 2. Kd3 *

[FEN "r3k2r/1P6/8/8/3p4/8/4P3/R3K2R w KQkq - 0 1"]

1. e4 dxe3 2. O-O-O O-O 3. bxa8=N *

[FEN "8/2q1P1k1/8/8/8/8/1P6/K7 w - - 0 1"]

1. Kb1!! *
"""
PHONES = [(320, 568), (390, 844), (568, 320), (844, 390)]
DESKS = [(768, 1024), (1280, 720)]
BLUNDER = "#game=1&ply=6"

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


@pytest.fixture(scope="module")
def annotated(tmp_path_factory):
    page = tmp_path_factory.mktemp("report") / "report.html"
    command = [ENGINE, "annotate", "-", "--depth", "8", "--html", page]
    done = subprocess.run(command, input=GAMES.encode(), capture_output=True, check=False)
    assert b"1 of 5 games were passed through" in done.stderr
    return done.stdout.decode(), page


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def visit(browser, annotated):
    trouble, pages = [], []

    def open_page(address="", size=(1280, 720), report=annotated[1], **options):
        viewport = {"width": size[0], "height": size[1]}
        page = browser.new_page(
            viewport=viewport, offline=True, has_touch=size in PHONES, **options
        )
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.goto(report.as_uri() + address)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        assert page.locator("img").count() == 0
        page.close()
    assert not trouble


def centre(page, square):
    box = page.locator("#board").bounding_box()
    file, rank = chess.FILE_NAMES.index(square[0]), int(square[1])
    return box["x"] + box["width"] * (file + 0.5) / 8, box["y"] + box["height"] * (8.5 - rank) / 8


def pieces(page):
    return set(page.locator("#board").get_attribute("aria-label").split(", "))


def test_python_chess_reads_the_games_with_all_that_was_in_them(annotated):
    stream = io.StringIO(annotated[0])
    games = [chess.pgn.read_game(stream) for _ in range(2)]
    assert [(game.errors, len(list(game.mainline()))) for game in games] == [([], 7), ([], 2)]
    moves = list(games[0].mainline())
    assert moves[0].clock() == 300 and HOSTILE in str(games[0])
    assert moves[1].nags == {14} and moves[0].variations[1].san() == "c5"
    assert moves[5].nags == {chess.pgn.NAG_BLUNDER} and moves[5].eval().white().mate() == 1
    assert games[0].headers["ECO"] == "C20"


@pytest.mark.parametrize("number", [1, 2, 4])
def test_the_page_plays_every_kind_of_move_as_python_chess_does(visit, number):
    stream = io.StringIO(GAMES)
    game = [chess.pgn.read_game(stream) for _ in range(number)][-1]
    page = visit(f"#game={number}")
    for node in game.mainline():
        page.keyboard.press("ArrowRight")
        assert pieces(page) == {
            f"{chess.COLOR_NAMES[piece.color]} {chess.piece_name(piece.piece_type)} {name}"
            for name in chess.SQUARE_NAMES
            if (piece := node.board().piece_at(chess.parse_square(name)))
        }


def test_the_users_own_notes_show_as_text(visit):
    page = visit("#game=1&ply=1")
    expect(page.locator("h1")).to_contain_text(HOSTILE)
    expect(page.locator("#note")).to_contain_text(HOSTILE)
    expect(page.locator("#games option").nth(1)).to_contain_text("Réti · 1-0 · 1924.03")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#note h2")).to_have_text("1... e5 +=")
    expect(page.locator("#note")).to_contain_text("1... c5!?")
    expect(visit("#game=5&ply=1").locator("#note h2")).to_contain_text("? (!!)")
    page.get_by_role("button", name="3. d4").click()
    assert {"black pawn c5", "white pawn c3", "white pawn d4"} <= pieces(page)


def test_a_side_line_says_so_has_its_own_marks_and_leads_back(visit):
    page = visit(BLUNDER)
    expect(page.locator("#note")).to_contain_text("This allows mate in 1")
    expect(page.locator("#key")).to_have_text("better movebest reply")
    expect(page.locator("#board .marked")).to_have_count(0)
    page.locator("#note").get_by_role("button", name="Qxf7#").click()
    expect(page.locator("#note h2")).to_have_text("4. Qxf7# in a side line")
    expect(page.locator("#board .marked")).to_have_count(2)
    page.get_by_role("button", name="Back to game").click()
    expect(page.locator("#note h2")).to_have_text("3... Nf6??")


@pytest.mark.parametrize("size", PHONES + DESKS)
def test_nothing_moves_or_leaves_the_screen(visit, size):
    page = visit(size=size)
    parts = ["#board", "#note", "#graph", "#moves", "nav", "#games"]
    boxes = [page.locator(part).bounding_box() for part in parts]
    for box in boxes:
        assert 0 <= box["x"] <= size[0] - box["width"] and 0 <= box["y"] <= size[1] - box["height"]
    assert boxes[0]["width"] >= 220 and boxes[1]["height"] >= 140
    for target in ["#graph", "#moves .blunder", "#note .move", "#retry", "#forward"]:
        page.locator(target).last.click()
        assert [page.locator(part).bounding_box() for part in parts] == boxes
    page.locator("#moves .blunder").click()
    for _ in range(2):
        for control in page.locator(":is(button, select):visible").all() if size in PHONES else []:
            assert min(control.bounding_box()["width"], control.bounding_box()["height"]) >= 44
        assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
        page.locator("#to-summary").click()


def test_the_address_holds_the_game_the_move_and_the_side(visit):
    page = visit()
    page.locator("#games").select_option(index=2)
    for key in ["End", "f"]:
        page.keyboard.press(key)
    page.reload()
    assert page.url.endswith("#game=2&ply=2&side=black")
    expect(page.locator("#note h2")).to_contain_text("10. O-O")
    for _ in range(2):
        page.locator("#to-summary").click()
    assert page.url.endswith("#game=2&ply=2&side=black")
    for _ in range(3):
        page.go_back()
    expect(page.locator("h1")).to_contain_text("Réti")
    assert page.locator("#games").input_value().startswith("1. ")
    expect(visit("#game=0&ply=99&side=x").locator("#note h2")).to_have_text("4. Qxf7#")


def test_a_retry_takes_any_good_move_by_tap_drag_or_typing(visit):
    page = visit(BLUNDER, size=PHONES[0])
    note = page.locator("#note")
    page.locator("#retry").tap()
    expect(note).not_to_contain_text("mate")
    for square in ["g7", "g6"]:
        page.touchscreen.tap(*centre(page, square))
    expect(note).to_contain_text("Right: g6")

    page.keyboard.press("t")
    page.mouse.move(*centre(page, "d8"))
    page.mouse.down()
    page.mouse.move(*centre(page, "e7"), steps=3)
    page.mouse.up()
    expect(note).to_contain_text("Right: Qe7")

    page.keyboard.press("t")
    for typed, answer in [
        ("Ke5", "no legal move"),
        ("a6", "Hint: move"),
        ("nf6", "The answer is"),
    ]:
        page.keyboard.type(typed)
        page.keyboard.press("Enter")
        expect(note).to_contain_text(answer)


def test_a_retry_asks_what_a_pawn_becomes(visit):
    page = visit("#game=5")
    page.keyboard.press("t")
    for square in ["e7", "e8"]:
        page.mouse.click(*centre(page, square))
    page.get_by_role("button", name="Knight").click()
    expect(page.locator("#note")).to_contain_text("Right: e8=N+")


def test_mistakes_can_be_stepped_through_by_side(visit):
    page = visit("#game=1&ply=7")
    page.locator("#filter").select_option("black")
    page.keyboard.press("p")
    expect(page.locator("#note h2")).to_have_text("3... Nf6??")
    page.locator("#filter").select_option("white")
    expect(page.locator("#moves .blunder")).to_have_count(0)


def test_a_figure_of_the_summary_leads_to_its_moves(visit):
    page = visit("#summary")
    page.get_by_role("row", name="Réti").locator(".blunder").click()
    page.get_by_role("link", name="3... Nf6??").click()
    expect(page.locator("#note h2")).to_have_text("3... Nf6??")
    page.go_back()
    expect(page.get_by_role("link", name="3... Nf6??")).to_be_focused()
    page.get_by_role("link", name="3. Could not be read").click()
    expect(page.locator("#unread")).to_contain_text("move 2 of White")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_contrast(visit, scheme):
    for address in [BLUNDER, "#game=1&ply=1", "#game=4&ply=5", "#summary=0-0-moves"]:
        assert visit(address, color_scheme=scheme).evaluate(CONTRAST) >= 4.5


def test_an_interrupted_run_says_that_it_is_partial(visit, tmp_path):
    (tmp_path / "g").write_text("Title\n\n" + GAMES)
    command = [ENGINE, "annotate", "g", "--time", "1000", "--html", "report.html"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        run.stderr.readline()
        run.send_signal(signal.SIGINT)
        assert b"partial" in run.communicate()[1]
    page = visit("#game=2", report=tmp_path / "report.html")
    expect(page.locator("#partial")).to_be_visible()
    expect(page.locator("body")).not_to_contain_text("% accuracy", use_inner_text=True)
