"""The SPSA tuner, against a made-up engine whose best parameters are known."""

import random
import threading
from itertools import islice

import pytest
from spsa import Tune, load, pace, read_parameters, resume

LISTING = """margin, int, 100, 0, 400, 20, 0.002
depth, int, 3, 1, 9, 0.5, 0.002
idle, int, 50, 0, 100, 5, 0.002
"""


def fresh(games=40_000):
    return Tune("tc=1+0.01", games, 16, 1, read_parameters(LISTING, "", None))


def contest(step):
    def elo(values):
        return -(((values["margin"] - 220) / 15) ** 2) - 4 * (values["depth"] - 6) ** 2

    plus, minus = step.plus, step.minus
    rng, chance = random.Random(step.seed), 1 / (1 + 10 ** ((elo(minus) - elo(plus)) / 400))
    assert all(0 <= each["margin"] <= 400 and 1 <= each["depth"] <= 9 for each in (plus, minus))
    return sum(1 if rng.random() < chance else -1 for _ in range(16))


def finish(tune):
    assert list(tune.run(contest, 1))[-1] == tune.games
    return {each.name: each.value for each in tune.parameters}


def test_parameters_move_to_the_optimum_and_one_that_does_not_matter_stays_near():
    values = finish(fresh())
    assert abs(values["margin"] - 220) < 30
    assert abs(values["depth"] - 6) < 1
    assert abs(values["idle"] - 50) < 10


def test_a_resumed_tune_ends_as_an_unbroken_one_does(tmp_path):
    path, tune = tmp_path / "spsa.json", fresh(800)
    list(islice(tune.run(contest, 1), 20))
    tune.save(path)
    resumed = resume(fresh(800), path)
    assert resumed.played == 320
    assert finish(resumed) == finish(fresh(800))


def test_a_slow_step_holds_up_no_other_and_each_counts_once():
    tune, last_began, leads = fresh(160), threading.Event(), {}
    steps = [tune.perturb(place) for place in range(0, 160, 16)]

    def slow_first(step):
        if step.seed == steps[-1].seed:
            last_began.set()
        if step.seed == steps[0].seed:
            assert last_began.wait(60)
        return leads.setdefault(step.seed, contest(step))

    assert list(tune.run(slow_first, 2)) == list(range(16, 161, 16))
    shift = sum(step.shifts[0] * leads[step.seed] for step in steps)
    assert tune.parameters[0].value == pytest.approx(100 + shift)


def test_a_step_that_fails_ends_the_tune_and_does_not_count():
    def cut_short(step):
        raise SystemExit("cut short")

    tune = fresh()
    with pytest.raises(SystemExit, match="cut short"):
        list(tune.run(cut_short, 2))
    assert tune == fresh()


def test_another_tune_or_a_damaged_state_is_refused_and_kept(tmp_path):
    path = tmp_path / "spsa.json"
    fresh(800).save(path)
    with pytest.raises(SystemExit, match="other settings"):
        resume(fresh(1600), path)
    assert load(path) == fresh(800)
    for text, cause in [("{", "not the state"), ("[]", "not the state"), ('{"version": 9}', "9")]:
        path.write_text(text)
        with pytest.raises(SystemExit, match=cause):
            resume(fresh(), path)


def test_a_state_that_cannot_be_read_or_written_is_named(tmp_path):
    with pytest.raises(SystemExit, match="not the state.*directory"):
        resume(fresh(), tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="cannot save the tune to .*spsa.json"):
        fresh().save(tmp_path / "file" / "spsa.json")


def test_parameters_are_chosen_by_name():
    assert [each.name for each in read_parameters(LISTING, "d", "^i")] == ["depth"]
    with pytest.raises(SystemExit, match="no parameter to tune"):
        read_parameters(LISTING, "none", None)
    with pytest.raises(SystemExit, match="FEATURES=spsa"):
        read_parameters("info string unknown command", "", None)


def test_only_slow_games_on_the_clock_tune_extensions():
    limits = [("1+0.01", None), ("3+0.03", None), ("40/1:00", None), ("8+0.08", 100_000)]
    assert [pace(*limit) for limit in limits] == ["fast", "slow", "slow", "fast"]
