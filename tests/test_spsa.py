"""The SPSA tuner, against a made-up engine whose best parameters are known."""

import random
import re

import pytest
from engines import ROOT
from spsa import Tune, load, read_parameters, resume

LISTING = """margin, int, 100, 0, 400, 20, 0.002
depth, int, 3, 1, 9, 0.5, 0.002
idle, int, 50, 0, 100, 5, 0.002
"""


def fresh(games=40_000):
    return Tune("tc=1+0.01", games, 16, 1, read_parameters(LISTING, "", None))


def contest(plus, minus, seed):
    def elo(values):
        return -(((values["margin"] - 220) / 15) ** 2) - 4 * (values["depth"] - 6) ** 2

    dice, chance = random.Random(seed), 1 / (1 + 10 ** ((elo(minus) - elo(plus)) / 400))
    assert all(0 <= each["margin"] <= 400 and 1 <= each["depth"] <= 9 for each in (plus, minus))
    return sum(1 if dice.random() < chance else -1 for _ in range(16))


def finish(tune):
    while tune.played < tune.games:
        tune.advance(contest)
    return {each.name: each.value for each in tune.parameters}


def test_parameters_move_to_the_optimum_and_one_that_does_not_matter_stays_near():
    values = finish(fresh())
    assert abs(values["margin"] - 220) < 30
    assert abs(values["depth"] - 6) < 1
    assert abs(values["idle"] - 50) < 10


def test_a_resumed_tune_ends_as_an_unbroken_one_does(tmp_path):
    path, tune = tmp_path / "spsa.json", fresh(800)
    for _ in range(20):
        tune.advance(contest)
    tune.save(path)
    resumed = resume(fresh(800), path)
    assert resumed.played == 320
    assert finish(resumed) == finish(fresh(800))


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


def test_the_unfinished_tune_starts_from_the_parameters_of_the_search():
    source = (ROOT / "src" / "search" / "params.rs").read_text()
    declared = re.findall(r"(\w+) = (\S+) in (\S+)\.\.=(\S+);", source)
    tuned = [
        (each.name, str(each.start), str(each.low), str(each.high))
        for each in load(ROOT / "scripts" / "spsa.json").parameters
    ]
    assert tuned
    assert [each for each in declared if each in tuned] == tuned


def test_parameters_are_chosen_by_name():
    assert [each.name for each in read_parameters(LISTING, "d", "^i")] == ["depth"]
    with pytest.raises(SystemExit, match="no parameter to tune"):
        read_parameters(LISTING, "none", None)
    with pytest.raises(SystemExit, match="FEATURES=spsa"):
        read_parameters("info string unknown command", "", None)
