"""From games to Elo, which decides what ships."""

import random
import sys
from pathlib import Path

import pytest
import runner
from engines import Player, Session, lagged, player
from runner import Match, Result, command_line, read_games, sprt_verdict, to_elo


def pgn(number, white, black, result, termination="normal"):
    tags = {"Event": "?", "Round": number, "White": white, "Black": black, "Result": result}
    lines = [f'[{name} "{value}"]' for name, value in {**tags, "Termination": termination}.items()]
    return "\n".join([*lines, "", f"1. e4 {result}", "", ""])


@pytest.mark.parametrize(("score", "elo"), [(0.5, 0), (10 / 11, 400), (0.25, -190.85)])
def test_odds_of_ten_to_one_are_400_elo(score, elo):
    assert to_elo(score) == pytest.approx(elo, abs=0.01)


def test_a_clean_sweep_is_finite():
    assert to_elo(1) == pytest.approx(-to_elo(0)) == pytest.approx(1199.8, abs=0.1)


@pytest.mark.parametrize(
    ("pairs", "figure"),
    [
        ([[1, 1]] * 25, "100.0% with no finite interval in Elo"),
        ([[0, 0]] * 25, "0.0% with no finite interval in Elo"),
        ([[1, 1]] * 17 + [[1, 0]] * 3, "92.5% with no finite interval in Elo"),
        ([[0, 0]] * 17 + [[1, 0]] * 3, "7.5% with no finite interval in Elo"),
        ([[1, 1]] * 43 + [[1, 0.5]] * 7, "+576 ± 151 Elo"),
    ],
)
def test_a_lopsided_match_shows_elo_only_where_the_games_bound_it(pairs, figure):
    assert str(Result(pairs, [])).endswith(f", {figure}, 0 faults")


def test_the_error_comes_from_pairs_and_not_from_games():
    # White wins every game, so the openings decide all and the engines nothing.
    assert Result([[1, 0]] * 50, []).elo() == (0, 0)
    # The pairs' deviation is 0.5, so the score is 0.5 ± 1.96 * 0.05.
    assert Result([[1, 1], [0, 0]] * 50, []).elo() == pytest.approx((0, 68.99), abs=0.01)


def test_the_interval_holds_the_truth_nineteen_times_in_twenty():
    rng, held = random.Random(1), 0
    for _ in range(1000):
        pairs = [rng.choices([1, 0.5, 0], [0.35, 0.45, 0.2], k=2) for _ in range(100)]
        elo, error = Result(pairs, []).elo()
        held += abs(elo - to_elo(0.575)) <= error
    assert 930 <= held <= 970


def test_games_are_paired_by_round_and_scored_for_the_first_engine(tmp_path):
    path = tmp_path / "match.pgn"
    games = [
        pgn(1, "new", "old", "1-0"),
        pgn(2, "new", "old", "1/2-1/2", "adjudication"),
        pgn(1, "old", "new", "0-1"),
        pgn(2, "old", "new", "1-0", "time forfeit"),
        pgn(3, "new", "old", "*", "unterminated"),
    ]
    path.write_text("".join(games))
    result = read_games(path, "new")
    assert result == Result([[1, 1], [0.5, 0]], ["new: time forfeit"])
    assert str(result) == "4 games, +2 =1 -1, 62.5% with no finite interval in Elo, 1 faults"


def a_match(**settings):
    first, second = Player("new", ["new"]), Player("old", ["old"])
    return Match("test", first, second, 8, "tc=1", Path("book.epd"), **settings)


def test_an_sprt_is_in_ordinary_elo_under_both_runners():
    for name, last in (("fastchess", "model=logistic"), ("cutechess-cli", "beta=0.05")):
        command = command_line(a_match(sprt=(0, 10)), name, Path("games.pgn"))
        assert command[command.index("-sprt") + 2] == "elo1=10"
        assert command[-1] == last


@pytest.mark.parametrize(
    ("pairs", "said", "verdict"),
    [
        (2, "SPRT ([0.00, 10.00]) completed - H1 was accepted", "H1 (+10 Elo) was accepted"),
        (2, "SPRT: llr -3 (-101%), lbound -2.94 - H0 was accepted", "H0 (+0 Elo) was accepted"),
        (4, "SPRT ([0.00, 10.00]) completed - H1 was accepted", "undecided after 8 games"),
        (4, "", "undecided after 8 games"),
    ],
)
def test_an_sprt_that_runs_out_of_games_is_undecided(pairs, said, verdict):
    result = Result([[1, 0.5]] * pairs, [])
    assert sprt_verdict(a_match(sprt=(0, 10)), result, said) == f"SPRT: {verdict}"


def test_a_match_with_a_forfeit_fails(monkeypatch):
    monkeypatch.setattr(runner, "play", lambda _: Result([[1, 1]], ["old: time forfeit"]))
    with pytest.raises(SystemExit, match="had faults"):
        runner.play_without_faults(a_match())


def fake_stockfish(folder, monkeypatch, option):
    path = folder / "stockfish"
    answers = {"uci": f"option name {option} type check default true\nuciok", "go": "bestmove a1a2"}
    body = f"for word in iter(input, 'quit'): print({answers!r}.get(word, ''), flush=True)"
    path.write_text(f"#!{sys.executable}\n{body}\n")
    path.chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


def test_a_stockfish_without_its_classical_evaluation_is_refused(tmp_path, monkeypatch):
    fake_stockfish(tmp_path, monkeypatch, "Use NNUE")
    assert player("stockfish-classical").options == {"Use NNUE": "false"}
    fake_stockfish(tmp_path, monkeypatch, "Ponder")
    with pytest.raises(SystemExit, match="no option 'Use NNUE'"):
        player("stockfish-classical")


def test_a_lagged_engine_says_the_same(tmp_path, monkeypatch):
    fake_stockfish(tmp_path, monkeypatch, "Ponder")
    with Session(lagged(player("stockfish"), 1)) as session:
        assert session.ask("go", "bestmove") == ["bestmove a1a2"]
