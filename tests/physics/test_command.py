import json
import signal
import sys

import pytest

from controller import simulate_physics
from controller.cli.main import main
from controller.errors import BadInput
from controller.play.trials import TrialPlayer
from controller.session.events import Began
from tests.support import WOODEN, rig_file


def test_it_counts_the_games_that_finish(capsys):
    assert main(["simulate", "al5d", "--discs", "1", "--physics", "--trials", "2", "--json"]) == 0

    out, progress = capsys.readouterr()
    seen = json.loads(out)
    assert seen.pop("seconds") == pytest.approx(8, abs=3)
    assert seen == {
        "problems": [],
        "moves": 1,
        "position": "C",
        "trials": 2,
        "finished": 2,
        "lost_seeds": [],
    }
    assert "Game 2 of 2, seed 1: finished 1 move" in progress
    assert "1° of backlash" in progress
    assert "assumptions" in progress


def test_it_says_what_lost_the_others_and_replays_the_first(tmp_path, capsys):
    page, rig = tmp_path / "lost.html", rig_file(tmp_path, WOODEN, "mearm")

    assert main(["simulate", rig, "--physics", "--trials=3", f"--html={page}", "--json"]) == 1

    out, said = capsys.readouterr()
    seen = json.loads(out)
    assert seen["finished"] == 3 - len(seen["problems"]) == 3 - len(seen["lost_seeds"]) < 3
    assert f"Under physics, {seen['finished']} of 3 games finished." in said
    assert f" lost: {seen['problems'][0]['what']} (seed" in said
    assert seen["problems"][0]["message"] in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(("ended", "in_a_game"), [(0, False), (1, False), (1, True)])
def test_ctrl_c_gives_the_tally_so_far(tmp_path, capsys, monkeypatch, ended, in_a_game):
    play, page = TrialPlayer.play, tmp_path / "game.html"

    def interrupted(trials, seed, listener):
        if seed == ended and not in_a_game:
            raise KeyboardInterrupt
        if seed == ended:
            return play(trials, seed, press_once)
        return play(trials, seed, listener)

    def press_once(event):
        if isinstance(event, Began):
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(TrialPlayer, "play", interrupted)
    options = "--discs=1", "--physics", "--trials=5", "--json", f"--html={page}"

    assert main(["simulate", "al5d", *options]) == 130

    out, said = capsys.readouterr()
    assert json.loads(out)["trials"] == json.loads(out)["finished"] == ended
    assert ("after 1 of 5 games.\nUnder physics, 1 of 1 game finished." in said) == bool(ended)
    assert "No replay was written" in said
    assert not page.exists()


def test_a_game_that_the_check_refuses_is_not_played(tmp_path, capsys):
    rig = rig_file(tmp_path, {"gripper.throat": 5}, "mearm")

    assert main(["simulate", rig, "--physics", "--trials", "5", "--json"]) == 1

    seen = json.loads(capsys.readouterr().out)
    assert (seen["trials"], seen["finished"], seen["problems"][0]["key"]) == (
        5,
        0,
        "gripper.throat",
    )


def test_a_game_of_no_discs_is_finished(capsys):
    assert main(["simulate", "--physics", "--discs", "0"]) == 0
    assert "1 of 1 game finished" in capsys.readouterr().out


def test_without_the_extra_it_says_how_to_install_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "mujoco", None)

    assert main(["simulate", "--physics"]) == 2
    assert 'pip install ".[physics]"' in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        (["--trials", "3"], "Add --physics"),
        (["--seed", "0"], "Add --physics"),
        (["--errors", "none"], "Add --physics"),
        (["--physics", "--watch"], "use --html"),
        (["--physics", "--fault", "reboot"], "--fault doesn't work with --physics"),
    ],
)
def test_options_that_do_not_go_together_are_refused(options, remedy, capsys):
    assert main(["simulate", *options]) == 2
    assert remedy in capsys.readouterr().err


@pytest.mark.parametrize("wrong", [{"trials": 0}, {"seed": -1}, {"seed": "1"}, {"errors": "some"}])
def test_python_names_a_wrong_argument(wrong):
    with pytest.raises(BadInput, match=f"`{next(iter(wrong))}`"):
        simulate_physics("mearm", **wrong)
