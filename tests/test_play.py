"""`plumbline play`: its server, and its page in a headless browser."""

import http.client
import io
import json
import os
import signal
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import chess.pgn
import pytest
from pages import CONTRAST, DESKS, ENGINE, HOSTILE, PHONES, pieces, press
from playwright.sync_api import expect

# The tests' build of the engine is slow, and so may be the machine.
expect.set_options(timeout=30_000)
SCHOLAR = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3"
MATE_IN_ONE = "6k1/5ppp/8/8/8/8/5PPP/R3K3 w - - 0 1"


@pytest.fixture(scope="module")
def server():
    command = [ENGINE, "play", "--no-browser"]
    # A job in the background inherits a SIGINT that is ignored. A handler is not inherited.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.address = process.stdout.readline().decode().strip()
        yield process
        process.send_signal(signal.SIGINT)
        try:
            assert process.wait(10) == -signal.SIGINT
        finally:
            process.kill()


def post(server, topic, body, root=None, **headers):
    address = urlsplit(server.address)
    connection = http.client.HTTPConnection(address.netloc)
    connection.request("POST", f"{root or address.path}ask/{topic}", body, headers)
    return connection, connection.getresponse()


def ask(server, topic, **question):
    return json.loads(post(server, topic, json.dumps(question))[1].readlines()[-1])


def start(page, fen=None, side="White", level="800"):
    page.get_by_role("button", name="New", exact=True).click()
    page.get_by_label("You play").select_option(label=side)
    page.get_by_label("Level").select_option(label=level)
    page.locator("[name=start]").select_option("fen" if fen else "960")
    if fen:
        page.get_by_label("FEN", exact=True).fill(fen)
    page.get_by_role("button", name="Start").click()


def type_move(page, text):
    expect(page.locator("#board.open")).to_be_visible()
    page.get_by_label("Your move").fill(text)
    page.keyboard.press("Enter")


def open_text(page, text):
    page.get_by_role("button", name="Open").click()
    page.get_by_label("FEN or PGN").fill(text)
    page.get_by_role("button", name="Analyse it").click()


def test_the_server_wants_its_token_its_own_name_and_its_own_page(server):
    assert server.address.startswith("http://127.0.0.1:")
    assert post(server, "position", "{}")[1].status == 200
    assert post(server, "position", "{}", root="/" + "0" * 32 + "/")[1].status == 403
    assert post(server, "position", "{}", Host="other.test")[1].status == 403
    assert post(server, "position", "{}", Origin="http://other.test")[1].status == 403
    assert post(server, "load", " " * (2**20 + 1))[1].status == 413


def test_bad_questions_get_errors_that_name_the_cause(server):
    assert "e5" in ask(server, "position", moves=["e5"])["error"]
    assert "2000 plies" in ask(server, "position", moves=["--"] * 2001)["error"]
    assert "over" in ask(server, "move", moves=["f3", "e5", "g4", "Qh4"])["error"]
    assert "no move" in ask(server, "verdict")["error"]


def test_a_closed_connection_stops_its_search(server):
    def ticks():
        return sum(map(int, Path(f"/proc/{server.pid}/stat").read_text().split()[13:15]))

    connection, response = post(server, "analysis", "{}")
    assert json.loads(response.readline())["analysis"]["lines"]
    response.close()
    connection.close()
    for _ in range(20):
        before = ticks()
        time.sleep(0.5)
        if ticks() == before:
            return
    pytest.fail("the search goes on")


def test_a_game_goes_on_after_a_reload_and_a_move_can_be_taken_back(open_page, server):
    page = open_page(server.address, PHONES[1])
    expect(page.locator("#note h2")).to_have_text("Your move")
    for square in ["e2", "e4"]:
        press(page, square)
    expect(page.locator("#note")).to_contain_text("Plumbline 1200 played 1...")
    played = pieces(page)
    page.reload()
    expect(page.locator("#moves .move")).to_have_count(2)
    assert pieces(page) == played and "white pawn e4" in played
    page.get_by_role("button", name="Take back").click()
    expect(page.locator("#moves .move")).to_have_count(0)


def test_the_coach_warns_of_a_threat_and_of_a_mistake_and_gives_a_hint(open_page, server):
    page = open_page(server.address)
    note = page.locator("#note")
    start(page, SCHOLAR, "Black")
    expect(note).to_contain_text("White threatens mate in 1: 4. Qxf7#")
    type_move(page, "Nf6")
    expect(note).to_contain_text("3... Nf6?? is a blunder")
    expect(note).to_contain_text("It allows mate in 1")
    page.get_by_role("button", name="Try again").click()
    page.get_by_role("button", name="Hint").click()
    page.get_by_role("button", name="Show the move").click()
    expect(note).to_contain_text("It parries the threat of mate")
    page.get_by_role("button", name="Coach").click()
    expect(note.locator("h2")).to_have_text("Your move")
    type_move(page, "Nf6")
    expect(note).to_contain_text("White has won by checkmate.")


def test_a_finished_game_is_reviewed_with_one_click(open_page, server):
    page = open_page(server.address)
    start(page, MATE_IN_ONE, level="Full strength")
    expect(page.locator("#note")).to_contain_text("against Plumbline.")
    type_move(page, "Ra9")
    expect(page.locator("#note")).to_contain_text("is not a move")
    type_move(page, "Ra8")
    page.get_by_role("button", name="Review the game").click()
    expect(page.locator("h1")).to_have_text("You – Plumbline 1-0")
    page.go_back()
    expect(page.locator("#note")).to_contain_text("White has won")


@pytest.mark.skipif("FIREFOX" in os.environ, reason="Playwright misses its downloads")
def test_a_resigned_game_of_chess960_is_saved_as_pgn(open_page, server):
    page = open_page(server.address)
    start(page, side="Black")
    expect(page.locator("#note")).to_contain_text("Plumbline 800 played 1. ")
    page.get_by_role("button", name="Resign").click()
    expect(page.locator("#note")).to_contain_text("You have resigned.")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    game = chess.pgn.read_game(io.StringIO(Path(download.value.path()).read_text()))
    assert (game.errors, game.headers["Result"], game.headers["Black"]) == ([], "1-0", "You")
    assert game.end().ply() == 1


def test_an_analysis_has_lines_with_reasons_and_keeps_the_game_beside_a_try(open_page, server):
    page = open_page(server.address)
    open_text(page, f'[White "{HOSTILE}"]\n[Black "B"]\n\n1. e4 e5 2. Nf3 *')
    expect(page.locator("#note h2")).to_contain_text(HOSTILE)
    page.locator("#moves").get_by_role("button", name="e5").click()
    expect(page.locator("#ledger")).to_contain_text("Material is level")
    expect(page.locator(".best-line small", has_text="It ")).to_have_count(3)
    type_move(page, "Ba6")
    expect(page.locator("#note")).to_contain_text("leaves the bishop on a6 hanging")
    page.get_by_role("button", name="Back to the game").click()
    expect(page.locator("#moves .move").last).to_have_text("Nf3")


def test_a_file_offers_its_games_and_a_bad_text_is_named(open_page, server, tmp_path):
    page = open_page(server.address)
    open_text(page, "8/8/8/8/8/8/8/8 w - -")
    expect(page.locator("#load .trouble")).to_contain_text("the board is empty")
    games = '[White "Müller"]\n\n1. d4 *\n\n1. Ke5 *\n'
    (tmp_path / "g.pgn").write_text(games, encoding="utf-16")
    page.get_by_label("PGN file").set_input_files(tmp_path / "g.pgn")
    expect(page.get_by_role("button", name="2. line 5")).to_be_disabled()
    page.get_by_role("button", name="1. Müller").click()
    expect(page.locator("#moves .move")).to_have_text("d4")


@pytest.mark.parametrize("size", PHONES + DESKS)
def test_nothing_leaves_the_screen_and_all_text_has_contrast(open_page, server, size):
    page = open_page(server.address, size, color_scheme="dark" if size[0] > size[1] else "light")
    for mode in ["Play", "Analyse"]:
        page.get_by_role("button", name=mode, exact=True).click()
        expect(page.locator("#ledger b" if mode == "Analyse" else "#note p").last).to_be_attached()
        for part in ["#board", "#panel", "#moves", "nav", "header"]:
            box = page.locator(part).bounding_box()
            assert box["x"] + box["width"] <= size[0] and box["y"] + box["height"] <= size[1], part
        for control in page.locator(":is(nav, header) button:visible").all():
            assert min(control.bounding_box()["width"], control.bounding_box()["height"]) >= 44
        assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
        assert page.evaluate(CONTRAST) >= 4.5
