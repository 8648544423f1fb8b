"""The arithmetic and parsing of the measuring scripts."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest
import suites
from chart import Rating, draw
from depths import chain, games_at
from pages import ENGINE
from runner import Result
from suites import answered

from train import is_clear_gain

MATE = "6k1/5ppp/8/8/8/8/8/R3K3 w - -"


def test_ratings_and_errors_grow_away_from_the_anchor():
    ratings = chain({2: (300, 40), 3: (200, 0), 4: (100, 40)}, Rating(3, 2000, 30))
    assert ratings == [
        Rating(1, 1500, 50),
        Rating(2, 1800, 30),
        Rating(3, 2000, 30),
        Rating(4, 2100, 50),
    ]


def test_shallow_depths_get_more_games_in_whole_pairs():
    assert [games_at(depth, 50) for depth in (13, 12, 10, 4, 2)] == [50, 62, 100, 400, 400]


def test_a_caption_stays_text_in_the_chart():
    ratings = [Rating(depth, 200 * depth, 20) for depth in range(1, 14)]
    texts = [each.text for each in ElementTree.fromstring(draw(ratings, "<b> & c")).iter()]
    assert {"<b> & c", "MacHack 6", "Belle", "Deep Blue"} <= set(texts)


@pytest.mark.parametrize(
    ("operations", "output", "total"),
    [
        ("; bm Ra8 + ; id BK.01", ["bestmove a1a8"], "solved: 1 of 1"),
        ('bm Ra7 Ra8#; id "bm Kd1";', ["bestmove e1d1"], "solved: 0 of 1"),
        ('bm Ra8; c8 "10 4"; c9 "a1a8 a1a7";', ["bestmove a1a7 ponder g8f8"], "points: 4 of 10"),
        ("bm #1;", ["info score cp 5", "info score mate 3", "bestmove a1a7"], "length: 1 of 1"),
        ("bm #3;", ["info score mate 3", "bestmove a1a7"], "solved: 1 of 1"),
        ("bm #-2;", ["info score mate -2", "bestmove a1a7"], "solved: 1 of 1"),
        ("bm #-1;", ["info score mate 1", "bestmove a1a8"], "length: 0 of 1"),
        ("bm #1;", ["info score mate 3", "info score cp 5", "bestmove a1a8"], "length: 0 of 1"),
    ],
)
def test_another_engines_answer_is_marked_as_ours_would_be(operations, output, total):
    line = answered(f"{MATE} {operations}", output)
    command = [ENGINE, "analyze", "-", "--supplied"]
    done = subprocess.run(command, input=line, text=True, capture_output=True, check=True)
    assert total in done.stderr


def test_a_suite_reads_as_people_save_it_and_a_bad_line_is_named(tmp_path):
    path = tmp_path / "suite.epd"
    command = [sys.executable, suites.__file__, "--engine", ENGINE, "--against", ENGINE, path]
    path.write_bytes(b"\xef\xbb\xbf" + f'{MATE} bm Ra8; id "R\xe9ti";\r\n\r\n'.encode("latin-1"))
    assert subprocess.check_output(command, text=True).count("solved: 1 of 1") == 2
    path.write_text(f"\n{MATE} bm Qh5;")
    assert "line 2: " in subprocess.run(command, text=True, capture_output=True, check=False).stderr


def test_new_weights_ship_only_after_a_clear_gain():
    assert is_clear_gain(Result([[1, 0.5], [0.5, 0.5]] * 50, []))
    assert not is_clear_gain(Result([[1, 1], [0, 0]] * 50 + [[1, 1]], []))
