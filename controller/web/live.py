"""Shares a game in play between the thread that plays it and those that serve its page.

The player's thread replaces whole values and never waits. The others read them, and enqueue.
"""

from bisect import bisect_right
from dataclasses import replace
from itertools import count
from math import ceil
from typing import Literal, NamedTuple

from controller.clock import Clock, WallClock
from controller.motion.planner import Planner
from controller.play.free_play import FreePlayState, MoveInbox
from controller.play.turns import Turns
from controller.puzzle import Game, Move
from controller.rig import Rig
from controller.session import events
from controller.session.loop import Request, Requests
from controller.simulator.recording import Snapshot
from controller.views.durations import human_duration
from controller.views.summary import describe_progress, describe_stop
from controller.web import commanded
from controller.web.lesson import describe_lesson, describe_plan
from controller.web.page import Json
from controller.web.shapes import describe_disc, describe_rig, describe_tool

_FETCHING = 0.35  # roughly how much of a move comes before the grip

State = Literal[
    "waiting",
    "playing",
    "hovering",
    "starting",
    "your-turn",
    "moving",
    "finishing",
    "restacking",
    "handing-over",
    "watching",
    "taking-back",
    "pausing",
    "paused",
    "stopping",
    "ended",
]
_SOLVING: dict[str, State] = {"finish": "finishing", "restack": "restacking"}


class _Status(NamedTuple):
    game: Game
    stage: Literal["waiting", "playing", "stopping", "ended"] = "waiting"
    pausing: bool = False
    paused: bool = False
    plan: events.Checked | None = None  # if the machine is playing by itself
    before: int = 0  # the game's moves that came before that plan, or before the latest request
    done: int = 0
    moving: events.MoveBegan | None = None
    lifted: bool = False
    last: Move | None = None
    note: str = ""
    warning: str = ""
    failed: bool = False


class LiveGame:
    """Follows a game's events, and describes how things stand as JSON for the page.

    With no `game`, it shows a hover, in which nobody has said where the discs are.
    """

    def __init__(
        self,
        rig: Rig,
        game: Game | None,
        clock: Clock,
        simulated: bool,
        inbox: MoveInbox | None = None,
        turns: Turns | None = None,
    ) -> None:
        self.requests = Requests()
        self.inbox, self.turns = inbox, turns
        self.wall: Clock = WallClock()  # The game's own clock may be simulated.
        self.paused_at = self.wall.now()
        self._rig, self._clock, self._simulated, self._hover = rig, clock, simulated, not game
        self._status = _Status(game or Game(tuple(rig.pegs), (), ()))
        self._described: tuple[Game, int, int, Json] | None = None
        self._editions = count(1)
        planner = Planner.for_rig(rig, len(game.start if game else rig.discs.diameters))
        self._track = [commanded.parked(planner, self._status.game.start)]

    @property
    def state(self) -> State:
        return self._state(self._status, self._play)

    @property
    def _play(self) -> FreePlayState | None:
        """Return the state of play mode, unless the machine has the game."""
        if not self.inbox or (self.turns and not self.inbox.open):
            return None
        return self.inbox.state

    @property
    def is_paused_before_grip(self) -> bool:
        status = self._status
        return status.paused and bool(status.moving) and not status.lifted

    @property
    def ended(self) -> bool:
        return self._status.stage == "ended"

    def see(self, snapshot: Snapshot) -> None:
        """Take the simulated table's latest snapshot."""
        self._track = [snapshot]

    def notice(self, event: events.Event) -> None:
        status = self._status
        match event:
            case events.Checked(game, done=done):
                status = status._replace(game=game, plan=None if event.free else event)
                status = status._replace(before=done, done=done, moving=None, last=None)
            case events.Began():
                status = status._replace(stage="playing")
            case events.Waiting():
                status = status._replace(stage="waiting")
            case events.Idle():
                status = status._replace(plan=None, before=status.done, moving=None, last=None)
                if self.turns:  # The page has its own words for whose turn it is.
                    status = status._replace(note="")
            case events.Note(text):
                status = status._replace(note=text)
            case events.Pausing(wanted):
                status = status._replace(pausing=wanted)
            case events.Paused(paused, warning=warning):
                if paused and not status.paused:
                    self.paused_at = self.wall.now()
                moving = status.moving and replace(status.moving, time=self._clock.now())
                status = status._replace(paused=paused, moving=moving, warning=warning)
                self._track = [self._snapshot()]
            case events.MoveBegan(number=number):
                status = status._replace(done=number - 1, moving=event, lifted=False, note="")
            case events.Lifted():
                status = status._replace(lifted=True)
            case events.Placed(number=None):
                status = status._replace(lifted=False)
            case events.Placed(number=int(number), move=move):
                status = status._replace(done=number, moving=None, last=move)
            case events.Stopping(at_once):
                # The words that follow the first sentence are about the terminal's keys.
                words = describe_stop(event).partition(".")[0]
                status = status._replace(stage="stopping", note=f"{words}.")
                if at_once:
                    self._track = [self._snapshot()]
            case events.Sent() if not self._simulated:
                self._follow(event)
                if self._hover and status.stage == "playing":  # It is over that peg no longer.
                    status = status._replace(note="")
        self._status = status

    def end(self, words: str, failed: bool) -> None:
        """Show how the game ended. A move that was under way stays on show."""
        self._track = [self._snapshot()]
        self._status = self._status._replace(
            stage="ended", paused=False, lifted=True, note=words, failed=failed
        )

    def page_data(self) -> Json:
        game = self._status.game
        return {
            "rig": describe_rig(self._rig, len(game.start)),
            "lesson": describe_lesson(len(game.pegs), len(game.start)),
            "live": {
                "simulated": self._simulated,
                "free": bool(self.inbox),
                "hover": self._hover,
                "idle": self.turns and human_duration(self.turns.idle),
            },
        }

    def sight(self) -> Json:
        """Describe the tool and the discs, which change many times a second."""
        snapshot, status = self._snapshot(), self._status
        fetched = float(status.lifted)
        if (moving := status.moving) and not status.lifted and not status.paused:
            fetched = (self._clock.now() - moving.time) / (_FETCHING * moving.seconds)
        return {
            "tool": describe_tool(snapshot),
            "discs": [describe_disc(place, status.game.pegs) for place in snapshot.discs],
            "fetched": round(min(1.0, fetched), 2),
        }

    def status(self, viewer: str = "") -> Json:
        status, play = self._status, self._play
        return {
            "state": self._state(status, play, viewer),
            "stage": status.stage,
            "paused": status.paused,
            "note": status.note,
            "warning": status.warning,
            "failed": status.failed,
            "made": max(0, status.done - status.before),
            "progress": _describe_progress(status),
            "turn": self.turns and _describe_turn(self.turns, viewer),
            "moving": self._describe(status.moving.move if status.moving else None),
            "last": self._describe(status.last),
            "free": play and self._describe_play(play),
        }

    def plan(self) -> tuple[int, Json | None]:
        """Return an edition number and the plan that the machine is following, if any.

        The number changes when the plan does, so that a page need be sent a long plan only once.
        """
        status, play = self._status, self._play
        route, before = None if self._hover else status.game, status.before
        if self.inbox and not status.plan:
            route, before = _route_followed(play) if play else None, 0
        if route is None:
            return 0, None
        described = self._described
        if not described or described[0] is not route or described[1] != before:
            described = route, before, next(self._editions), describe_plan(route, before)
            self._described = described
        _, _, edition, plan = described
        return edition, plan

    def describe_advice(self, route: Game) -> Json:
        return {
            "position": [route.pegs.index(peg) for peg in route.start],
            "remaining": route.count(),
            "remaining_text": f"{route.count():,}",  # JavaScript rounds a number above 2 ** 53.
            "shortest": route.is_shortest,
            "hint": self._describe(next(route.moves(), None)),
        }

    def _state(
        self, status: _Status, play: FreePlayState | None, viewer: str | None = None
    ) -> State:
        # The player may be too busy to read a stop, as it is while it checks a long game.
        if status.stage != "ended" and {Request.FINISH, Request.HALT} & set(self.requests.copy()):
            return "stopping"
        if status.stage != "playing":
            return status.stage
        if status.paused or status.pausing:
            return "paused" if status.paused else "pausing"
        if self.turns:
            if not (turn := self.turns.current):
                return "playing" if status.plan else "taking-back"
            if not (play and turn.has_begun):
                return "handing-over"
            if viewer not in (None, turn.viewer):
                return "watching"
        if not (self.inbox and play):
            return "hovering" if self._hover else "playing"
        if not play.request:
            return "your-turn" if self.inbox.open else "starting"
        return "moving" if play.cancelled else _SOLVING.get(play.request.kind, "moving")

    def _describe_play(self, play: FreePlayState) -> Json:
        assert self.inbox
        game = self.inbox.game
        # While the machine solves, a search after each of its moves would be wasted.
        route = None if _route_followed(play) else self.inbox.advice(play.position)
        return {
            "ready": self.inbox.open and not play.request,
            "position": [game.pegs.index(peg) for peg in play.position],
            "start": [game.pegs.index(peg) for peg in game.start],
            "goal": [game.pegs.index(peg) for peg in game.goal],
            "played": len(play.history),
            "cancelled": play.cancelled,
            "submitted": play.submitted,
            "refusal": play.refusal,
            "advice": route and self.describe_advice(route),
        }

    def _describe(self, move: Move | None) -> list[int] | None:
        index = self._status.game.pegs.index
        return [move.disc, index(move.source), index(move.target)] if move else None

    def _follow(self, sent: events.Sent) -> None:
        record = sent.record
        position = record.positions[-1] if record.stage == "releasing" else record.position
        held = record.move.disc if record.move and record.stage == "holding" else None
        discs = commanded.arranged(sent.planner, position, held)
        start = self._track[-1]._replace(time=self._clock.now(), discs=discs)
        self._track = commanded.track_of(sent.planner, start, sent.steps)

    def _snapshot(self) -> Snapshot:
        track, now = self._track, self._clock.now()
        index = bisect_right(track, now, key=lambda snapshot: snapshot.time)
        if not 0 < index < len(track):
            return track[-1 if index else 0]
        was, to_be = track[index - 1], track[index]
        share = (now - was.time) / (to_be.time - was.time)
        pose = was.pose.towards(to_be.pose, share)
        return Snapshot(now, pose, was.opening + (to_be.opening - was.opening) * share, was.discs)


def _describe_progress(status: _Status) -> Json | None:
    if not (plan := status.plan):
        return None
    total = plan.done + plan.report.moves
    left = total - status.done
    seconds = left * (plan.progress.seconds_per_move or 0.0)
    return {
        "done": str(status.done),
        "total": str(total),
        "seconds_left": round(seconds),
        "words": describe_progress(status.done, left, seconds),
    }


def _describe_turn(turns: Turns, viewer: str) -> Json:
    if not (turn := turns.current):
        return {"whose": "machine", "seconds_left": None}
    whose = "yours" if turn.viewer == viewer else "other"
    return {"whose": whose, "seconds_left": ceil(turns.seconds_left(turn))}


def _route_followed(play: FreePlayState) -> Game | None:
    route = play.request.route if play.request and not play.cancelled else None
    return route if route and route.start != route.goal else None
