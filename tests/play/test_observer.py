"""An observer confirms the start, each move and the goal, and a move is planned only once."""

import sys
import threading
from collections import Counter
from dataclasses import replace

import pytest

from controller import game_for, simulate
from controller.errors import BadInput, MachineError, Stopped
from controller.motion.planner import Planner
from controller.play import function_observer
from controller.play.free_play import FreePlayer, MoveInbox
from controller.play.function_observer import FunctionObserver
from controller.play.hover import hover
from controller.play.player import Player, Repeat
from controller.play.simulation import Fault
from controller.session.connection import before_connecting
from controller.session.events import Began, Idle, Lifted, MoveBegan, Placed, Sent
from controller.session.operator import ObservedPosition, Operator, Stated
from tests.play.day import LimitedCamera
from tests.play.stage import SENSING, Stage
from tests.support import rig_with

RING = "bench-ring"


class Watched(Stage):
    def __init__(self, rig=None, discs=2, **camera):
        super().__init__(rig or rig_with(name=RING), discs)
        self.camera = LimitedCamera(self, self.rig, **camera)

    def environment(self):
        return replace(super().environment(), observer=self.camera)

    def alone(self, observed=None):
        """Return a player with nobody to ask. Cues that press no key are still given."""
        operator, look = Operator(["--yes", "--parked"], None, observed), self.camera.look
        self.camera.look = lambda discs: self.keys() or look(discs)
        return Player(self.rig, replace(self.environment(), operator=operator))

    def hide(self, why="A hand is in the way."):
        self.camera.fault = why

    def show(self):
        self.camera.fault = ""

    def parkings(self):
        return sum(isinstance(e, Sent) and e.record.move is None for e in self.events)

    def ended(self):
        assert self.table.mishaps == []
        return "".join(self.table.position)


@pytest.fixture
def stage():
    return Watched()


@pytest.mark.parametrize("name", [RING, "dobot-magician", "eezybotarm-mk2"])
def test_a_clear_view_costs_a_look_a_move_and_at_most_a_tenth_of_the_time(name):
    stage = Watched(rig_with(name=name), discs=3)

    outcome = stage.play()

    assert (stage.ended(), stage.camera.looks, stage.parkings()) == ("CCC", 9, 1)
    assert outcome.seen
    assert outcome.seconds < 1.1 * Stage(stage.rig, discs=3).play().seconds


def test_a_tool_that_hides_the_discs_rises_before_it_parks():
    stage = Watched(rig_with(name="braccio"))
    stage.play()
    assert (stage.ended(), stage.parkings()) == ("CC", 1)

    stage = Watched(only_when_parked=True)
    with pytest.raises(BadInput, match="--hover"):
        stage.play()
    hover(stage.rig, stage.environment())
    stage.events.clear()
    stage.play()
    assert (stage.ended(), stage.parkings()) == ("CC", 4)


@pytest.mark.parametrize("move", [1, 2, 3])
def test_a_missed_grip_is_tried_again_with_no_more_parking(stage, move):
    for _ in range(move - 1):
        stage.when(MoveBegan)
    stage.when(MoveBegan, lambda: setattr(stage.table, "failing_grips", 2))

    outcome = stage.play()

    assert (stage.ended(), outcome.moves, outcome.retries) == ("CC", 3, 2)
    assert stage.parkings() == (3 if move == 3 else 1)


@pytest.mark.parametrize("move", [1, 3])
def test_a_miss_is_made_good_by_a_tool_that_has_not_moved_since_it_let_go(move):
    stage = Watched(rig_with(name="ender3-magnet"), discs=3)
    for _ in range(move - 1):
        stage.when(MoveBegan)
    stage.when(MoveBegan, lambda: setattr(stage.table, "failing_grips", 1))

    assert (stage.play().retries, stage.ended()) == (1, "CCC")


def test_a_grip_that_keeps_missing_is_no_win(stage):
    stage.table.failing_grips = 3

    with pytest.raises(MachineError, match=r"(?s)Disc 1 could not be picked.*picture.png.*parked"):
        stage.alone().play(stage.game)

    record = stage.journal.read()
    assert (stage.ended(), record.positions, record.stage) == ("AA", [("A", "A")], "parked")


def test_the_game_starts_from_what_is_seen_unless_something_else_was_said(stage):
    stage.table.restack("BA")

    with pytest.raises(BadInput, match=r"seen at BA\. This game starts at AA"):
        stage.play(stated=Stated.BOARD)
    with pytest.raises(BadInput, match="seen at BA"):
        stage.alone().play(game_for(stage.rig, discs=2, moves=["A C"]))
    assert not stage.cable.resets

    assert (stage.play().moves, stage.ended()) == (2, "CC")


def test_a_disc_that_should_be_off_the_board_is_refused_with_the_port_still_closed(stage):
    stage.table.restack("AAA")

    with pytest.raises(BadInput, match=r"(?s)has 3 discs, not 2.*picture.png.*Nothing has moved"):
        stage.play()

    assert (list(stage.cable.resets), stage.journal.read()) == ([], None)


def test_a_restacking_is_waited_out_and_solved(stage):
    def put(position):
        return lambda: stage.table.restack(position)

    # The visitor's first arrangement is in clear view for two seconds.
    waiting = [lambda: None] * 6
    stage.when(Placed, stage.hide, *waiting, put("CA"), stage.show, stage.show, put("AB"))

    stage.play()

    assert stage.ended() == "CC"
    assert "seen at AB. Solving" in stage.notes()
    assert "seen at CA" not in stage.notes()


def test_what_was_seen_before_a_pause_is_not_believed_after_it(stage):
    stage.when(MoveBegan, " ", lambda: stage.table.restack("CB"), " ", after=0.8)

    stage.play()

    assert stage.ended() == "CC"


def test_a_disc_that_fell_parks_the_machine_and_says_so(stage):
    stage.when(Placed, lambda: stage.hide("Disc 1 is missing."))

    with pytest.raises(MachineError, match=r"(?s)Disc 1 is missing.*picture.png.*has parked"):
        stage.alone().play(stage.game)

    record = stage.journal.read()
    assert (stage.table.moves, record.positions, record.stage) == (1, [], "parked")


def test_a_loop_waits_until_the_board_is_put_right(stage):
    stage.when(Placed, stage.hide).when(MoveBegan, stage.show, after=100)
    stage.when(Placed).when(Placed, "ctrl-c", after=8)

    with pytest.raises(Stopped, match="Played 1 game"):
        stage.play(repeat=Repeat(None, rest=20))

    assert (stage.ended(), stage.camera.saved) == ("CC", 1)
    assert "goes on by itself" in stage.notes()


@pytest.mark.parametrize("ending", ["hidden", "lost", "stopped"])
def test_a_goal_that_was_not_seen_is_no_win(ending):
    stage = Watched(discs=1)
    stage.table.failing_grips = 1
    if ending == "stopped":
        stage.when(Lifted, "ctrl-c")
        play = stage.play
    else:
        stage.when(
            Placed, stage.hide if ending == "hidden" else lambda: setattr(stage.camera, "lost", 1)
        )
        play = lambda: stage.alone().play(stage.game)  # noqa: E731

    with pytest.raises(Stopped if ending == "stopped" else MachineError):
        play()

    assert (stage.journal.read().finished, stage.journal.read().stage) == (False, "parked")
    stage.camera.fault, stage.camera.lost = "", False
    assert (stage.alone().resume().moves, stage.ended()) == (1, "C")


def test_a_finished_game_is_looked_at_before_resume_calls_it_so(stage):
    stage.play()
    assert stage.alone().resume().moves == 0

    stage.table.restack("AC")
    with pytest.raises(BadInput, match="seen at AC"):
        stage.alone(ObservedPosition(("C", "C"))).resume()
    assert (stage.alone().resume().moves, stage.ended()) == (1, "CC")


def test_a_disc_that_the_sensor_lost_is_looked_for():
    name, changes = SENSING["probe"]
    stage = Watched(rig_with(changes, name))

    def fall_back():
        stage.table.restack("AA")

    stage.when(Lifted, fall_back, after=2.5).play()

    assert stage.ended() == "CC"
    assert "seen at AA. Solving" in stage.notes()


def test_play_mode_retries_a_miss_and_follows_a_restacking(stage):
    inbox = MoveInbox(stage.game)
    stage.table.failing_grips = 1
    stage.when(Began, lambda: inbox.move("A", "B"), after=60)
    stage.when(Idle, lambda: stage.table.restack("CA"), lambda: inbox.move("A", "C"))
    stage.when(Idle, inbox.finish).when(Idle, "ctrl-c")

    FreePlayer(stage.rig, stage.environment(), inbox).play(stage.game)

    assert (stage.ended(), inbox.state.position) == ("CC", ("C", "C"))
    assert "still on A" in stage.notes()
    assert "seen at CA. Choose again." in stage.notes()


class Follower:
    """Believes the events, except that of the first move."""

    def __init__(self):
        self.position, self.missed = "aa", False

    def __call__(self, event):
        if isinstance(event, Placed):
            self.position, self.missed = event.position if self.missed else self.position, True

    def look(self):
        return self.position


@pytest.mark.parametrize("bound", [False, True])
def test_a_function_or_an_object_can_observe_from_python(bound):
    rig, follower = rig_with(name=RING), Follower()
    observer = follower.look if bound else follower
    game, faults = game_for(rig, discs=2), [Fault("missed-grip")]

    result = simulate(rig, game, faults=faults, listener=follower, observer=observer)

    assert (result.problems, result.position) == ([], ("C", "C"))


@pytest.mark.parametrize(
    ("observer", "error", "message"),
    [
        (7, BadInput, "`observer` is 7"),
        (lambda: 1 / 0, MachineError, "failed: ZeroDivisionError"),
        (lambda: 7, MachineError, "gave 7, which is no position"),
        (lambda: "AZ", MachineError, "gave 'AZ', which is no position"),
        (lambda: (None, "It is dark."), BadInput, "can't be confirmed. It is dark."),
        (lambda: sys.exit(0), MachineError, "The observer failed: SystemExit"),
        (lambda: "AAA", BadInput, "Take disc 3 off"),
        (lambda: ["A"], BadInput, "Put disc 2 on"),
    ],
)
def test_an_observer_that_gives_no_position_is_explained(observer, error, message):
    with pytest.raises(error, match=message):
        simulate("mearm", game_for("mearm", discs=2), observer=observer)


def test_a_slow_function_blocks_nothing_and_its_late_answer_is_dropped(monkeypatch):
    answers, go = ["AA", "BB"], threading.Semaphore(0)
    observer = FunctionObserver(lambda: go.acquire() and answers.pop(0), "ABC", threaded=True)
    next(given_up := observer.look(2))
    given_up.close()

    go.release(2)
    assert before_connecting(Stage().environment(), observer.look(2)).position == ("B", "B")

    monkeypatch.setattr(function_observer, "DEADLINE_SECONDS", 0)
    with pytest.raises(MachineError, match="no answer"):
        list(observer.look(2))
    go.release()


@pytest.mark.parametrize("changes", [{}, {"machine.sensor": {"input": "probe"}}])
def test_a_move_is_planned_once(monkeypatch, changes):
    stage, calls = Stage(rig_with(changes, "bench-cup")), Counter()
    for name in ("transfer", "carry"):
        plan = getattr(Planner, name)
        monkeypatch.setattr(
            Planner, name, lambda *a, name=name, plan=plan: calls.update([name]) or plan(*a)
        )
    stage.listener = lambda event: isinstance(event, Began) and calls.clear()

    stage.play()

    assert calls["carry"] <= calls["transfer"] == 3  # The check's own plan may serve again.
