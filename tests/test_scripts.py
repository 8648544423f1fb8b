"""The arithmetic and parsing of the measuring scripts."""

from xml.etree import ElementTree

import pytest
from chart import Rating, draw
from depths import chain, games_at
from runner import Result
from suites import parse, problems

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
    ("operations", "output", "earned"),
    [
        ("; bm Ra8 + ; id BK.01", ["bestmove a1a8"], 1),
        ('bm Ra7 Ra8#; id "bm Kd1";', ["bestmove e1d1"], 0),
        ('bm Ra8; c8 "10 4"; c9 "a1a8 a1a7";', ["bestmove a1a7 ponder g8f8"], 0.4),
        ("bm #1;", ["info score cp 5", "info score mate 3", "bestmove a1a7"], 1),
        ("bm #-1;", ["info score mate 1", "bestmove a1a8"], 0),
        ("bm #1;", ["info score mate 3", "info score cp 5", "bestmove a1a8"], 0),
    ],
)
def test_each_kind_of_problem_is_scored(operations, output, earned):
    assert parse(f"{MATE} {operations}").score(output) == earned


def test_a_suite_reads_as_people_save_it_and_a_bad_line_is_named(tmp_path):
    path = tmp_path / "suite.epd"
    path.write_bytes(b"\xef\xbb\xbf" + f'{MATE} bm Ra8; id "R\xe9ti";\r\n\r\n'.encode("latin-1"))
    assert [problem.credit for problem in problems(path)] == [{"a1a8": 1.0}]
    path.write_text(f"\n{MATE} bm Qh5;")
    with pytest.raises(SystemExit, match="line 2: illegal san"):
        list(problems(path))


def test_new_weights_ship_only_after_a_clear_gain():
    assert is_clear_gain(Result([[1, 0.5], [0.5, 0.5]] * 50, []))
    assert not is_clear_gain(Result([[1, 1], [0, 0]] * 50 + [[1, 1]], []))
