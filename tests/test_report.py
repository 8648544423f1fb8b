"""The annotated games under python-chess, and the HTML report in headless browsers."""

import io
import signal
import subprocess

import chess.pgn
import pytest
from pages import CONTRAST, DESKS, ENGINE, HOSTILE, PHONES, centre, pieces, press
from playwright.sync_api import expect

LONG = "A comment as long as an annotator writes them, and then some more of it. " * 6 + "Its end."
GAMES = f"""[White "{HOSTILE}"]
[Black "Réti, Richard Selig von Pezinok-Prague"]
[Date "1924.03.??"]

1. e4 {{ [%clk 0:05:00] [%cal Gg1f3,Rd1h5] [%csl Yf7] {HOSTILE} }} e5 $14
(1... c5!? {{ {LONG} }} 2. Nf3 (2. c3 -- 3. d4)) 2. Qh5 ; early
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
BLUNDER = "#game=1&ply=6"


@pytest.fixture(scope="module")
def annotated(tmp_path_factory):
    page = tmp_path_factory.mktemp("report") / "report.html"
    command = [ENGINE, "annotate", "-", "--depth", "8", "--html", page]
    done = subprocess.run(command, input=GAMES.encode(), capture_output=True, check=False)
    assert b"1 of 5 games were passed through" in done.stderr
    return done.stdout.decode(), page


@pytest.fixture
def visit(open_page, annotated):
    def visit_report(address="", size=(1280, 720), report=annotated[1], **options):
        return open_page(report.as_uri() + address, size, **options)

    return visit_report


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
    expect(page.locator("#games option").nth(1)).to_contain_text("Prague · 1-0 · 1924.03")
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
    page.locator("#retry").click()
    expect(note).not_to_contain_text("mate")
    for square in ["g7", "g6"]:
        press(page, square)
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


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    """Sam leaves the queen hanging in four games, under two spellings of his name."""
    names = ["Sam Player", "Player, Sam", "sam player", "Sam Player"]
    games = [f'[White "{name}"]\n[Black "B"]\n\n1. e4 d6 2. Qg4 Bxg4 0-1\n\n' for name in names]
    games += ['[White "Sam Player"]\n\n*\n\n', '[White "Ann"]\n\n1. d4 *\n']
    page = tmp_path_factory.mktemp("season") / "report.html"
    command = [ENGINE, "annotate", "-", "--depth", "6", "--player", "Sam Player", "--html", page]
    subprocess.run(command, input="".join(games).encode(), capture_output=True, check=True)
    return page


def test_the_summary_leads_with_a_habit_and_names_the_games_that_do_not_count(visit, season):
    sheet = visit("#summary", report=season).locator("#summary")
    expect(sheet.locator(".habit")).to_contain_text("left a man to be taken 4 times in 4 games")
    expect(sheet).to_contain_text("only a hint")
    expect(sheet.get_by_role("link", name="5. ")).to_contain_text("It has no moves")
    expect(sheet.get_by_role("link", name="6. ")).to_contain_text("plays neither side")


def test_practice_runs_across_games_hides_the_answer_and_ends_with_a_result(visit, season):
    page = visit("#summary", report=season)
    note = page.locator("#note")
    page.get_by_role("button", name="Practise 4 positions").dblclick()
    for number, typed in enumerate(["2. d4", "d2-d4", "♙d4"], 1):
        expect(note.locator("h2")).to_have_text(f"{number} of 4")
        expect(note).not_to_contain_text("Bxg4")
        page.keyboard.type(typed + "\n")
        expect(note).to_contain_text("✓ Right")
        page.get_by_role("button", name="Next", exact=True).click()
    page.reload()
    page.keyboard.type("Qg4\n")
    expect(note).to_contain_text("✗ Wrong")
    page.get_by_role("button", name="Answer").dblclick()
    expect(note).to_contain_text("The answer is")
    page.get_by_role("button", name="See the result").click()
    expect(note).to_contain_text("You found 3 of 4 at the first try.")


def test_a_typed_move_is_read_in_every_form(visit):
    page = visit("#game=5")
    page.keyboard.press("t")
    read = "(text) => movesTyped(text, attempt.legal, attempt.fault.parent.board).map((m) => m.san)"
    for text in ["e8=N+", "e8N", "e7e8n", "1. e7-e8(N)", "1.e8♘!!", "E8N"]:
        assert page.evaluate(read, text) == ["e8=N+"], text
    for text, moves in [("b4", ["b4"]), ("Bb4", []), ("Kab1", ["Kb1"]), ("kb1", ["Kb1"]), ("", [])]:
        assert page.evaluate(read, text) == moves, text


def test_the_users_arrows_clock_and_long_comments_show(visit):
    page = visit("#game=1&ply=1")
    expect(page.locator("#board :is(.arrow.own-G, .arrow.own-R, rect.own-Y)")).to_have_count(3)
    expect(page.locator("#note-head")).to_contain_text("05:00")
    page = visit("#game=1&ply=2&aside=1", size=PHONES[1])
    expect(page.locator("#note h2")).to_contain_text("c5")
    expect(page.locator("#note-body")).to_contain_text(LONG)


def test_a_reload_keeps_the_side_line_and_the_filter(visit, season):
    page = visit("#game=1&ply=3", report=season)
    page.locator("#filter").select_option("")
    page.locator("#note").get_by_role("button", name="Bxg4").click()
    page.reload()
    expect(page.locator("#note h2")).to_have_text("2... Bxg4 in a side line")
    assert page.locator("#filter").input_value() == ""


def test_the_opponents_blunder_has_a_dot_that_opens_it(visit):
    page = visit("#game=1&filter=white")
    page.locator("#graph circle.blunder").click()
    expect(page.locator("#note h2")).to_have_text("3... Nf6??")


def test_a_bracket_typed_with_altgr_turns_the_game(visit):
    page = visit()
    page.dispatch_event("body", "keydown", {"key": "]", "ctrlKey": True, "altKey": True})
    assert "#game=2" in page.url


@pytest.mark.parametrize("size", [(844, 340), (640, 280), (320, 460), (950, 1000), (1280, 550)])
def test_an_odd_window_has_room_for_the_reason_and_does_not_scroll(visit, size):
    page = visit(BLUNDER, size=size)
    assert page.evaluate("document.documentElement.scrollHeight") <= size[1]
    if size[0] > 900:
        expect(page.locator("#players")).to_be_visible()
    else:
        assert page.locator("#note-body").bounding_box()["height"] >= 60
