"""The tool is aimed at discs that people have left off centre, and at no others."""

from math import dist

import pytest

from controller import game_for
from controller.errors import MachineError
from controller.play.aiming import Aim
from controller.session.events import Lifted, MoveBegan, Note, Placed
from tests.play.day import Day
from tests.play.test_observer import Watched
from tests.support import rig_with


def push(stage, disc, peg, x, y):
    (found,) = (each for each in stage.table.stacks.on[peg] if each.number == disc)
    foot = stage.rig.pegs[peg]
    found.x, found.y = foot.x + x, foot.y + y
    stage.table.put_tool(stage.table.pose)


def on_each(stage, kind, action):
    earlier = stage.listener

    def listen(event):
        earlier(event)
        if isinstance(event, kind):
            action(event)

    stage.listener = listen


def restacked_day(name):
    return Day(rig_with(name=name), 3, 0, {"restacking": 0.3, "missed grip": 0.1}).play(12)


@pytest.mark.parametrize("name", ["mearm", "al5d"])
def test_jaws_miss_no_disc_that_visitors_leave_anywhere_in_its_play(name, monkeypatch):
    day = restacked_day(name)
    assert (day.table.mishaps, day.false_wins, day.calls) == ([], 0, {})
    assert day.faults["restacking"] > 2

    monkeypatch.setattr(Aim, "see", lambda *_: None)
    assert "a jaw hit disc" in restacked_day(name).table.mishaps[0].what


def test_a_disc_that_the_machine_put_down_is_fetched_from_the_same_place():
    stage, tips = Watched(rig_with(name="braccio")), []
    stage.camera.offsets.errors = {"A": 0, "B": 3.5, "C": 3.5}
    on_each(stage, Lifted | Placed, lambda _: tips.append(stage.table.pose.tip))

    stage.play()

    assert stage.ended() == "CC"
    assert dist(tips[1], tips[4]) < 0.1  # Disc 1 is put on B, and later lifted from there.


def test_a_disc_that_is_pushed_aside_in_mid_game_is_aimed_at():
    stage = Watched(rig_with(name="braccio"))
    on_each(stage, Placed, lambda event: event.number == 2 and push(stage, 1, "B", -7, 0))

    stage.play()

    assert stage.ended() == "CC"


def test_a_later_game_is_checked_as_if_the_discs_were_centred():
    stage, checkers = Watched(rig_with(name="braccio")), []
    push(stage, 2, "A", 0, 6)
    on_each(stage, Lifted, lambda _: checkers.append(player._session.checker))
    player = stage.alone()

    player.play(stage.game)

    assert list(checkers[0].planner.obstacles.off_centre) == [("A", 2)]
    assert not checkers[0].centred().planner.obstacles.off_centre
    assert not checkers[-1].planner.obstacles.off_centre


def out_of_reach():
    """The base can turn to peg A, but not to a disc on the far side of its play."""
    stage = Watched(rig_with({"machine.kinematics.joints.base.max": 16}), discs=1)
    push(stage, 1, "A", -1, 4.5)
    return stage


def test_a_disc_that_the_tool_cannot_reach_is_waited_for():
    stage = out_of_reach()
    on_each(stage, Note, lambda note: "Centre it" in note.text and push(stage, 1, "A", 0, 0))

    stage.alone().play(stage.game)

    assert "Disc 1 lies too far to one side for the tool. Centre it on peg A." in stage.notes()
    assert stage.ended() == "C"


def test_if_nobody_centres_it_the_game_stops_with_the_disc_untouched():
    stage = out_of_reach()

    with pytest.raises(MachineError, match="Centre it on peg A"):
        stage.alone().play(stage.game)

    assert (stage.ended(), stage.table.handlings) == ("A", [])


@pytest.mark.parametrize("drop", [0, 60])
def test_a_ring_stays_on_its_peg(drop):
    stage = Watched(rig_with({"gripper.drop": drop, "discs.hole": 14}, "bench-ring"), discs=1)
    tips = []
    push(stage, 1, "A", 3, 0)
    on_each(stage, Lifted, lambda _: tips.append(stage.table.pose.tip))

    stage.play()

    assert tips[0].x == pytest.approx(stage.rig.pegs["A"].x, abs=0.05)


@pytest.mark.parametrize("after", [0.8, 1.3])
def test_after_a_pause_the_jaws_stay_above_the_discs_until_they_are_aimed(after):
    stage = Watched(rig_with(name="braccio"), discs=4)
    stage.game = game_for(stage.rig, start="AAAA", goal="BAAA")
    push(stage, 1, "A", -6, 0)

    stage.when(MoveBegan, " ", " ", after=after).play()

    assert stage.ended() == "BAAA"


def test_a_disc_that_is_shifted_behind_a_hand_as_it_is_let_go_is_aimed_at():
    stage = Watched(rig_with(name="braccio"))
    on_each(stage, Placed, lambda event: event.number == 1 and stage.hide())
    stage.when(Placed, lambda: push(stage, 1, "B", -7, 0) or stage.show(), after=1.5)

    stage.play()

    assert (stage.ended(), stage.parkings()) == ("CC", 1)
