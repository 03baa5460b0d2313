"""Stops, pauses, sensors, loops and questions, on the simulated bench."""

import math
import subprocess
import sys
from dataclasses import replace

import pytest

from controller import game_for, load_rig, simulate
from controller.errors import BadInput, MachineError, Stopped
from controller.play.hover import hover
from controller.play.player import Repeat
from controller.play.simulation import Fault
from controller.rig.pace import slowed
from controller.session.events import Lifted, MoveBegan, Note, Paused, Placed
from controller.session.journal import MemoryJournal
from controller.session.operator import ObservedPosition, Operator, Stated
from controller.session.status import Status
from tests.motion.test_take_up import LooseBase
from tests.play.stage import SENSING, Stage
from tests.support import DEFAULT, ROOT, rig_file, rig_with


def is_parked(stage):
    return stage.table.pose.tip == pytest.approx((174.1, 0, 156.7), abs=0.1)


@pytest.mark.parametrize(("event", "position"), [(MoveBegan, "AA"), (Lifted, "BA")])
def test_one_interrupt_sets_the_disc_down_and_parks(event, position):
    stage = Stage().when(event, "ctrl-c", after=0.4)

    with pytest.raises(Stopped, match=f"parked.\nThe discs should be at {position}.\nTo finish"):
        stage.play()

    assert ("".join(stage.table.position), stage.table.mishaps) == (position, [])
    assert is_parked(stage)


def test_a_second_interrupt_stops_at_once_and_holds():
    stage = Stage().when(Lifted, "ctrl-c", "ctrl-c")

    with pytest.raises(Stopped, match=r"holding still\.\nDisc 1 was on its way from A to B"):
        stage.play()

    pose = stage.table.pose
    stage.walk_over()
    assert (stage.table.pose, stage.table.holding) == (pose, 1)


def test_a_terminal_that_hangs_up_twice_still_parks():
    stage = Stage().when(Lifted, "hang-up", "hang-up")

    with pytest.raises(Stopped, match="parked"):
        stage.play()


@pytest.mark.parametrize("name", [DEFAULT, "bench-ring", "ender3-fork", "al5d"])
@pytest.mark.parametrize(("event", "after"), [(MoveBegan, 0.7), (Lifted, 0.5), (Lifted, 1.6)])
def test_space_pauses_with_the_grip_kept_and_goes_on(name, event, after):
    seen = []

    def look():
        seen.append((stage.table.pose, stage.table.holding))

    stage = Stage(rig_with(name=name)).when(
        event, " ", list, list, look, *[list] * 20, look, " ", after=after
    )
    stage.play()

    assert seen[0] == seen[1]
    assert seen[0][1] == (1 if event is Lifted else None)
    assert (stage.table.position, stage.table.mishaps) == (("C", "C"), [])


def test_a_nudge_in_a_pause_rescues_a_misplaced_peg_and_can_be_saved(tmp_path):
    changes = {"gripper.bore": 22, "gripper.radius": 16}
    path = rig_file(tmp_path, changes, "bench-ring")
    rig, really = load_rig(path), rig_with({**changes, "pegs.B.x": -148}, "bench-ring")
    assert simulate(rig, really=really).problems

    stage = Stage(rig, really=really).when(Lifted, " ", *["right"] * 4, "s", " ", after=2.0)
    stage.play()

    assert (stage.table.position, stage.table.mishaps) == (("C", "C"), [])
    assert load_rig(path).pegs["B"].x == -148


def test_the_tool_moves_with_a_nudged_peg_and_an_unsaved_nudge_is_not_forgotten():
    seen = []
    look = lambda: seen.append(stage.table.pose.tip)  # noqa: E731
    stage = Stage().when(Lifted, " ", look, "up", "up", look, " ", after=0.3)
    stage.play()

    assert seen[1].y - seen[0].y == pytest.approx(1, abs=0.1)
    assert "--set A=269.5,77,100" in stage.notes()
    assert (stage.table.position, stage.table.mishaps) == (("C", "C"), [])


def test_a_nudge_that_would_spoil_the_game_is_refused():
    stage = Stage(rig_with({"pegs.A.x": -228}, "bench-ring"), discs=5)
    stage.when(Lifted, " ", "right", "ctrl-c", after=0.1)

    with pytest.raises(Stopped):
        stage.play()

    assert "Not nudged" in stage.notes()


def test_step_waits_before_each_move():
    stage, poses = Stage(), []
    for _ in range(3):
        stage.when(MoveBegan, *[lambda: poses.append(stage.table.pose)] * 2, " ", after=0.1)

    stage.play(step=True)

    assert poses[0::2] == poses[1::2]
    assert len(set(poses)) == 3


@pytest.mark.parametrize("kind", SENSING)
def test_a_sensor_notices_a_missed_grip_and_tries_again(kind):
    name, changes = SENSING[kind]
    stage = Stage(rig_with(changes, name))
    stage.table.failing_grips = 2

    assert stage.play().retries == 2
    assert (stage.table.position, stage.table.mishaps) == (("C", "C"), [])


def test_after_three_misses_it_parks_and_asks():
    stage = Stage(rig_with(SENSING["jaws"][1]))
    stage.table.failing_grips = 3

    stage.play()

    assert "could not be picked up from A. The machine has parked." in stage.notes()
    assert (stage.table.position, stage.table.mishaps) == (("C", "C"), [])


def test_with_nobody_to_ask_it_parks_and_says_how_to_go_on():
    stage = Stage(rig_with(SENSING["jaws"][1]))
    stage.table.failing_grips = 3

    with pytest.raises(MachineError, match=r"(?s)parked\..*discs is unknown\.\nTo finish"):
        stage.unattended("--yes", "--parked").play(stage.game)

    assert is_parked(stage)


def test_a_disc_lost_on_the_way_is_noticed_before_the_release():
    stage = Stage(rig_with(SENSING["magnet"][1]))
    stage.when(Lifted, lambda: stage.table.restack(("A", "A")), after=2.2)

    stage.play()

    assert "Disc 1 was lost on its way to B" in stage.notes()
    assert (stage.table.position, stage.table.mishaps) == (("C", "C"), [])


@pytest.mark.parametrize("times", [1, 3])
def test_a_disc_that_sticks_is_released_again(times):
    stage = Stage(rig_with(SENSING["magnet"][1]))
    stage.table.failing_releases = times

    if times == 1:
        assert stage.play().retries == 1
        assert (stage.table.position, stage.table.mishaps) == (("C", "C"), [])
    else:
        with pytest.raises(MachineError, match="will not leave the gripper"):
            stage.play()
        assert stage.table.mishaps == []


def test_a_rehearsed_miss_is_survived_with_a_sensor():
    rig = rig_with(SENSING["magnet"][1])

    assert simulate(rig, game_for(rig, discs=2), faults=[Fault("missed-grip", 2)]).problems == []


def test_a_loop_plays_back_and_forth_with_rests_and_homes_at_intervals():
    stage = Stage(rig_with(name="bench-cup"))
    received, receive = [], stage.device.receive
    stage.device.receive = lambda data, now: (received.append(data), receive(data, now))

    outcome = stage.play(repeat=Repeat(games=5, rest=100, rehome=2))

    assert (outcome.games, outcome.moves, stage.table.position) == (5, 15, ("C", "C"))
    assert outcome.seconds > 400
    assert b"".join(received).count(b"$H") == 3
    assert "Played 4 games, 12 moves, 0 retries." in stage.notes()


def test_an_endless_loop_stops_when_told():
    stage = Stage()
    for _ in range(7):
        stage.when(Placed)
    stage.when(Lifted, "ctrl-c")

    with pytest.raises(Stopped, match="Played 2 games, 8 moves"):
        stage.play(repeat=Repeat(rest=1))


@pytest.mark.parametrize("finished", [True, False])
def test_run_never_assumes_where_the_last_game_left_the_discs(finished):
    stage = Stage() if finished else Stage().when(Lifted, "ctrl-c")
    try:
        stage.play()
    except Stopped:
        assert not finished
    moves = stage.table.moves

    with pytest.raises(BadInput, match="--start AA says that you have restacked") as refusal:
        stage.unattended("--yes", "--parked").play(stage.game)

    assert ("hanoi-arm resume" in str(refusal.value)) != finished
    assert stage.table.moves == moves
    stage.table.restack(stage.game.start)
    stage.unattended("--yes", "--parked").play(stage.game, stated=Stated.TOWER)
    assert (stage.table.position, stage.table.mishaps) == (("C", "C"), [])


def halted_with_a_disc(keeps_power):
    stage = Stage().when(Lifted, "ctrl-c", "ctrl-c")
    with pytest.raises(Stopped):
        stage.play()
    stage.cable.resets_when_opened = not keeps_power
    return stage


def test_yes_never_answers_where_the_discs_or_the_tool_are():
    stage = halted_with_a_disc(keeps_power=False)

    with pytest.raises(BadInput, match=r"(?s)--start.*should be at AA or BA"):
        stage.unattended("--yes").resume()
    with pytest.raises(BadInput, match="--parked"):
        stage.unattended("--yes", observed=ObservedPosition(("A", "A"))).resume()


def test_a_machine_that_kept_its_place_finishes_the_move_without_being_parked():
    stage = halted_with_a_disc(keeps_power=True)

    stage.unattended("--yes", observed=ObservedPosition(("A", "A"), holding=True)).resume()

    assert (stage.table.position, stage.table.moves, stage.table.mishaps) == (("C", "C"), 3, [])


def test_a_held_disc_goes_back_if_the_shortest_way_now_starts_with_another():
    stage = Stage(discs=3)
    stage.when(Placed).when(Placed).when(Lifted, "ctrl-c", "ctrl-c")
    with pytest.raises(Stopped):
        stage.play()
    stage.cable.resets_when_opened = False
    stage.journal.write(stage.journal.read().model_copy(update={"goal": ("C", "A", "A")}))

    stage.unattended("--yes", observed=ObservedPosition(("C", "B", "A"), holding=True)).resume()

    assert (stage.table.position, stage.table.mishaps) == (("C", "A", "A"), [])


def test_a_lost_machine_is_never_trusted_with_a_held_disc():
    stage = halted_with_a_disc(keeps_power=False)
    player = stage.unattended(
        "--yes", "--parked", observed=ObservedPosition(("A", "A"), holding=True)
    )

    with pytest.raises(BadInput, match=r"lost its place\. Take disc 1 out"):
        player.resume()


@pytest.mark.parametrize("name", [DEFAULT, "al5d", "bench-cup", "ender3-fork", "pen-plotter"])
def test_hover_visits_every_peg_and_touches_nothing(name):
    rig = rig_with(name=name)
    stage, poses = Stage(rig, discs=len(rig.discs.diameters)), []
    for _ in "ABC":
        stage.when(Note, lambda: poses.append(stage.table.pose))

    hover(rig, stage.environment())

    for pose, post in zip(poses, stage.table.stacks.peg_axes.values(), strict=True):
        offset = getattr(rig.gripper, "offset", None)
        assert math.dist(pose[:2], post.foot[:2]) == pytest.approx(
            math.hypot(offset.x, offset.y) if offset else 0, abs=0.3
        )
        assert pose.z > post.top
    assert (stage.table.handlings, stage.table.mishaps) == ([], [])
    assert (stage.journal.read().stage, Status.of(stage.journal.read()).positions) == ("parked", [])


@pytest.mark.parametrize(("name", "slower"), [(DEFAULT, 3.5), ("bench-ring", 3)])
def test_speed_slows_everything(name, slower):
    rig = rig_with(name=name)
    full, quarter = (Stage(slowed(rig, percent), really=rig) for percent in (100, 25))

    assert quarter.play().seconds > slower * (full.play().seconds - 10 * (name != DEFAULT))
    assert (quarter.table.position, quarter.table.mishaps) == (("C", "C"), [])


def test_a_short_soak_loses_no_game_and_its_memory_stays_flat():
    # In this process, the other tests' objects would take longer to count than the soak to play.
    done = subprocess.run(
        [sys.executable, "-m", "tests.play.short_soak"], cwd=ROOT, capture_output=True, text=True
    )

    assert done.returncode == 0, done.stderr
    faults, growth = map(int, done.stdout.split())
    assert faults > 3
    assert growth < 10_000


def test_yes_does_not_let_a_hover_drop_a_disc_that_may_still_be_held():
    stage = Stage(rig_with(name="bench-ring")).when(Lifted, "ctrl-c", "ctrl-c")
    with pytest.raises(Stopped):
        stage.play()

    with pytest.raises(BadInput, match="--parked"):
        hover(stage.rig, replace(stage.environment(), operator=Operator(["--yes"])))

    assert stage.table.holding == 1


@pytest.mark.parametrize("name", [DEFAULT, "bench-ring", "so101"])
def test_a_stop_in_a_pause_does_not_finish_the_way_to_the_disc(name):
    stage, poses = Stage(rig_with(name=name)), []
    stage.when(MoveBegan, lambda: poses.append(stage.table.pose.tip), "ctrl-c", after=0.2)
    move = stage.table.move
    stage.table.move = lambda *to: (poses and poses.append(to[1].tip), move(*to))

    with pytest.raises(Stopped, match="parked"):
        stage.play(step=True)

    assert max(math.dist(poses[0], pose) for pose in poses) < 1


@pytest.mark.parametrize("name", [DEFAULT, "al5d", "bench-cup", "ender3-fork"])
def test_a_stop_anywhere_on_the_way_to_a_disc_parks_with_no_collision(name):
    for after in (0.2, 0.5, 0.9, 1.3, 1.8):
        stage = Stage(rig_with(name=name)).when(Placed, "ctrl-c", after=after)

        with pytest.raises(Stopped, match="parked"):
            stage.play()

        assert (stage.table.mishaps, stage.table.holding) == ([], None)


@pytest.mark.parametrize("name", ["dobot-magician", "ender3-fork"])
def test_a_machine_that_is_paused_in_a_rest_does_not_home(name):
    stage, poses = Stage(rig_with(name=name), discs=1), []
    look = lambda: poses.append(stage.table.pose)  # noqa: E731
    stage.when(Placed).when(Note, " ", *[look] * 20, " ", after=0.1)

    stage.play(repeat=Repeat(2, rest=3, rehome=1))

    assert (len(poses), len(set(poses)), stage.table.position) == (20, 1, ("A",))


def test_a_hang_up_ends_a_pause_that_followed_a_stop():
    stage = Stage().when(Lifted, "ctrl-c", " ", list, "hang-up", *[list] * 60, "ctrl-c")

    with pytest.raises(Stopped, match="Stopped, and parked"):
        stage.play()


def test_a_nudge_in_a_hover_moves_the_peg_that_the_tool_is_over():
    stage, tips = Stage(rig_with(name="bench-cup")), []
    look = lambda: tips.append(stage.table.pose.tip)  # noqa: E731
    stage.when(Paused, " ").when(Note, look, "right", look, " ").when(Note, "ctrl-c")

    with pytest.raises(Stopped):
        hover(stage.rig, stage.environment(), step=True)

    assert tips[1].x - tips[0].x == pytest.approx(0.5, abs=0.02)
    assert "--set A=" in stage.notes()


def test_a_clockwise_nudge_in_a_hover_is_not_lost_in_the_backlash():
    stage, errors = Stage(), []
    base, move = LooseBase(stage.table.pose), stage.table.move
    stage.table.move = lambda time, pose, *jaws: (base.go(pose), move(time, pose, *jaws))
    look = lambda: errors.append(base.go(stage.table.pose))  # noqa: E731
    stage.when(Paused, " ").when(Note, look, "down", look, " ").when(Note, "ctrl-c")

    with pytest.raises(Stopped):
        hover(stage.rig, stage.environment(), step=True)

    assert errors == pytest.approx([-0.75, -0.75], abs=0.02)
    assert "--set A=269.5,75.5" in stage.notes()


def test_a_printer_is_restored_though_a_nudge_has_moved_its_park():
    stage = Stage(rig_with(name="ender3-magnet"), discs=1).when(Paused, "]", " ")
    stage.play(step=True)

    stage.unattended("--yes").play(stage.game.backwards())

    assert (stage.table.position, stage.table.mishaps) == (("A",), [])


@pytest.mark.parametrize("name", ["ender3-magnet", "bench-ring", "dobot-magician"])
def test_a_halted_machine_is_not_restored_and_shows_its_grip_with_no_journal(name):
    stage = Stage(rig_with(name=name)).when(Lifted, "ctrl-c", "ctrl-c")
    with pytest.raises(Stopped):
        stage.play()
    stage.journal, stage.cable.resets_when_opened = MemoryJournal(), False

    with pytest.raises(BadInput, match="signs of holding something"):
        stage.unattended("--yes").play(stage.game)

    assert stage.table.holding == 1
