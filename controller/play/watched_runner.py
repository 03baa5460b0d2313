"""Makes moves under an observer, which must see the discs before the tool goes down to one."""

from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import takewhile
from math import dist, inf
from typing import NamedTuple

from controller.checking.checker import context_of
from controller.errors import MachineError, Stopped
from controller.geometry import Point
from controller.motion.planner import Leg, Transfer
from controller.motion.steps import Line
from controller.play.aiming import Aim
from controller.play.lookout import Lookout, Objection, ObserverLost, Task, no_objection
from controller.play.move_runner import RETRIES, DiscLost, MoveRunner, PositionUnknown
from controller.play.peg_names import is_by, mistake_in_names, tool_seen_at
from controller.play.trips import Trip
from controller.puzzle import Move, Position, format_position
from controller.session.events import Placed
from controller.session.session import Session
from controller.session.state import AtPeg, AtPoint, Parked

PATIENCE = 30.0  # seconds for which a game that has an end waits for a clear view
_BEFORE_TELLING = 5.0  # seconds of looking, with the machine parked
_TRY_EVERY = 8  # moves, at a place where the tool seems always to hide the discs
_MOST_SURPRISES = 5  # with no move between them that ended as it should


class Restacked(PositionUnknown):
    """The discs lie still at a legal position, but not at the one that was expected."""

    def __init__(self, what: str, position: Position) -> None:
        super().__init__(what)
        self.position = position


class _Missed(Exception):
    """The disc of the last move is still where it was."""


class _Made(NamedTuple):
    move: Move
    number: int
    before: Position


class WatchedRunner(MoveRunner):
    """Looks while the empty tool sets off for the next disc, on legs that clear any position.

    The tool waits at the end of those if it must. If the discs can't be seen, it rises and crosses
    above the height of a whole tower, and if they still can't, it parks. A missed grip is made
    good here. Any other surprise is raised.
    """

    def __init__(self, session: Session, lookout: Lookout, patience: float) -> None:
        super().__init__(session)
        self._lookout, self._patience = lookout, patience
        self._unconfirmed: _Made | None = None
        self._misses = self._surprises = 0
        self._aim = Aim(session.planner)
        self._hidden = Counter[str]()  # looks in a row that failed at a place
        self._names_in_doubt = lookout.sees_tool

    def make(self, move: Move, number: int) -> None:
        self._watching(partial(super().make, move, number))

    def deliver(self, move: Move, number: int, planned: Transfer | None = None) -> None:
        before = self._session.record.position
        super().deliver(move, number, planned)
        self._aim.placed(move)
        self._unconfirmed = _Made(move, number, before) if move.source != move.target else None

    def confirm(self) -> None:
        self._watching(self._see_last_move)

    def finish(self) -> None:
        """After a stop, it looks only if the game may have been won, and only once."""
        self._watching(self._see_from_park)
        self.park()
        session = self._session
        if self._loop.stopping and session.record.finished:
            with closing(Task(self._lookout.first_sight(-inf, lambda: -inf))) as look:
                session.idle(look.step)
            if look.result != session.record.goal:
                self._doubt_a_win()

    @property
    def _discs_in_doubt(self) -> bool:
        return True  # A visitor may have moved them since the last look.

    def _watching(self, work: Callable[[], None]) -> None:
        """Do the work, after making the last move again if it is found to have missed."""
        again: _Made | None = None
        while True:
            try:
                try:
                    if again:
                        super().make(again.move, again.number)
                    return None if again and self._loop.stopping else work()
                except DiscLost:
                    self._unconfirmed = None
                    self._see_from_park(surprised=True)
                    return None
            except _Missed:
                again = self._take_back()
            except ObserverLost as lost:
                self.park()
                self._doubt_a_win()
                raise ObserverLost(f"{lost}\nThe machine has parked.") from lost.__cause__

    def _fetch(self, trip: Trip, transfer: Transfer) -> Transfer:
        """Start again after any pause, since what was seen before it may no longer be true."""
        while not self._loop.stopping:
            pauses, legs = self.pause.count, transfer.fetch
            is_there = self._session.scene.peg == trip.peg
            count = 0 if is_there else self._independent(trip, legs)
            if self._see(trip, self._way_out() if is_there else legs[:count]) and not is_there:
                legs = legs[count:]
            else:
                legs = (transfer := self._plan(transfer.move)).fetch
            if self._names_in_doubt and pauses == self.pause.count:
                scene = self._session.scene
                self._check_names(trip)
                if scene != self._session.scene:
                    legs = (transfer := self._plan(transfer.move)).fetch
            if pauses == self.pause.count and self._take_aim(transfer.move):
                legs = (transfer := self._plan(transfer.move)).fetch
            if pauses == self.pause.count and not self._loop.stopping:
                self._go(trip, legs, ends_at_pause=True)
                if pauses == self.pause.count:
                    break
                transfer = self._plan(transfer.move)
        return transfer

    def _check_names(self, trip: Trip) -> None:
        """Have the tool seen at an outer peg, before it first goes down."""
        session, pauses = self._session, self.pause.count

        def find_tool(peg: str) -> str | None:
            visit = trip._replace(peg=peg, partway=True)
            if not (self._loop.stopping or is_by(session, peg)) and (legs := self._over(visit)):
                self._go(visit, legs, ends_at_pause=True)
            if self._loop.stopping or pauses != self.pause.count:
                return None
            return tool_seen_at(session, self._lookout, peg)

        mistake = mistake_in_names(session.planner.rig, trip.peg, find_tool)
        if pauses != self.pause.count or self._loop.stopping:
            return
        if mistake:
            picture = self._lookout.saved_picture()
            session.forget_position("The camera has the pegs' names mixed up.")
            self.park()
            raise MachineError(mistake + picture)
        self._names_in_doubt = False

    def _take_aim(self, move: Move) -> bool:
        """Plan for the discs as they were seen to lie, and return whether that changes anything."""
        session = self._session
        before = session.checker, session.scene

        def objection() -> str:
            self._aim.see(session.record.position, self._lookout.offsets)
            checker = self._aim.checker_for(session.checker)
            why = self._aim.objection(checker, session.scene, move)
            if not why and checker is not session.checker:
                session.set_layout(checker)
            return why

        if not self._loop.stopping and objection():
            self._see_from_park(objection=objection)
        return before != (session.checker, session.scene)

    def _see_last_move(self) -> None:
        while (made := self._unconfirmed) and not self._loop.stopping:
            trip = Trip("fetch", made.move.target, context_of(made.number, made.move))
            self._see(trip, self._way_out())

    def _see(self, trip: Trip, first: list[Leg]) -> bool:
        """Have the discs seen, unless interrupted. Return whether `first` was all that it took."""
        pauses = self.pause.count
        if self._session.tool != Parked():
            if self._see_from("low", trip, lambda: first):
                return True
            high = f"above {trip.peg}"
            if pauses != self.pause.count or self._see_from(high, trip, lambda: self._over(trip)):
                return False
        if pauses == self.pause.count:
            self._see_from_park()
        return False

    def _see_from(self, place: str, trip: Trip, plan: Callable[[], list[Leg] | None]) -> bool:
        """Look from a place, unless the last two looks from there have failed."""
        failures = self._hidden[place]
        self._hidden[place] += 1
        if (failures > 1 and failures % _TRY_EVERY) or self._loop.stopping:
            return False
        if (legs := plan()) is None or not self._see_along(trip, legs):
            return False
        del self._hidden[place]
        return True

    def _way_out(self) -> list[Leg]:
        """Plan just clear of the tool's peg, which depends on no other."""
        session = self._session
        return self._on_own_peg(session.planner.travel(session.scene, None))

    def _on_own_peg(self, legs: list[Leg]) -> list[Leg]:
        peg = self._session.scene.peg
        return list(takewhile(lambda leg: leg.peg == peg, legs)) if peg else []

    def _independent(self, trip: Trip, legs: list[Leg]) -> int:
        """Count the first legs of a fetch that are safe wherever the discs are."""
        session, count = self._session, len(self._on_own_peg(legs))
        towers = dict.fromkeys(session.stacks, session.planner.tower)
        for leg in legs[count:]:
            if leg.peg or leg.line.end.z < self._least_height(leg.line.end):
                break
            if session.checker.check_legs([leg._replace(stacks=towers)], trip.context):
                break
            count += 1
        return count

    def _over(self, trip: Trip) -> list[Leg] | None:
        """Plan to above the trip's peg, over whole towers, if there is room."""
        session = self._session
        legs = session.planner.travel(self._among_towers(), trip.peg)
        while legs and legs[-1].peg == trip.peg:
            legs.pop()
        if legs:  # The crossing may slope all the way down to the top disc.
            end = (line := legs[-1].line).end
            if end.z < (z := self._least_height(end)):
                legs[-1] = legs[-1]._replace(line=line._replace(end=end._replace(z=z)))
        return legs if legs and not session.checker.check_legs(legs, trip.context) else None

    def _least_height(self, tip: Point) -> float:
        """Return how low the tip may be here, with no finger beside a disc that is off centre."""
        planner = self._session.planner
        piles = planner.obstacles.piles(dict.fromkeys(self._session.stacks, planner.tower))
        under = [pile for pile in piles if dist(tip.xy, pile.foot) < pile.extent]
        tops = [planner.obstacles.level(pile.peg, pile.stack) for pile in under]
        return max(tops, default=-inf) + planner.margin / 2

    def _see_along(self, trip: Trip, legs: list[Leg]) -> bool:
        """Follow these legs, and return whether the discs were meanwhile seen where expected."""
        session, loop, pauses = self._session, self._loop, self.pause.count
        if not legs and isinstance(session.tool, AtPeg):
            # It dropped the disc from clear above the peg. Its place must not depend on that
            # stack, which may turn out to lack the disc.
            legs = [session.planner.standstill(session.scene)]
        # A disc that has stuck to the tool looks seated until the tool has left the peg.
        leaving = self._on_own_peg(legs)
        since, until = max(loop.now() + session.planner.seconds_along(leaving), self._still_at), inf
        path = [leg.line for leg in legs[len(leaving) :]] or self._at_rest_after(leaving)
        with closing(Task(self._lookout.first_sight(since, lambda: until, path))) as look:
            if legs:
                self._go(trip._replace(partway=True), legs, ends_at_pause=True, meanwhile=look.step)
            if pauses != self.pause.count:
                return False
            until = max(loop.now(), since)  # One look with the tool at rest is the last.
            if not look.done:
                session.idle(lambda: look.step() or loop.stopping)
        if look.lost:
            raise look.lost
        return self._is_expected(look.result)

    def _at_rest_after(self, legs: list[Leg]) -> list[Line]:
        """Return the place where the tool will wait, as a path that goes nowhere."""
        tool = self._session.tool
        if legs:
            tool = AtPoint(legs[-1].line.end, None, legs[-1].line.end_opening)
        if not isinstance(tool, AtPoint):
            return []
        opening = self._session.planner.tool.rest_opening if tool.opening is None else tool.opening
        return [Line(tool.tip, tool.tip, opening, opening)]

    def _see_from_park(self, surprised: bool = False, objection: Objection = no_objection) -> None:
        session = self._session
        if self._loop.stopping:
            return
        self.park()
        expected = None if surprised else session.record.position
        try:
            seen = session.wait_for(
                self._lookout.still_view(expected, self._patience, _BEFORE_TELLING, objection)
            )
        except Stopped:
            if self._lookout.why:
                session.forget_position(f"The discs could not be seen. {self._lookout.why}")
            return
        if self._lookout.had_to_wait:
            self._aim.forget()
        if not surprised and self._is_expected(seen):
            return
        self._unconfirmed, self._surprises = None, self._surprises + 1
        if seen is None:
            session.forget_position(f"The discs could not be seen. {self._lookout.why}".strip())
            raise PositionUnknown(self._lookout.complaint())
        what = f"The discs were seen at {format_position(seen, session.record.pegs)}."
        session.forget_position(what)
        if self._surprises > _MOST_SURPRISES:
            self._surprises = 0
            raise PositionUnknown(f"{what} Move after move has gone wrong: check the gripper.")
        raise Restacked(what, seen)

    def _is_expected(self, seen: Position | None) -> bool:
        made, record = self._unconfirmed, self._session.record
        if made and seen == made.before:
            raise _Missed
        if seen is None or seen != record.position:
            return False
        self._aim.see(seen, self._lookout.offsets, self._lookout.was_hidden)
        if record.unknown_because:
            self._session.set_game(record.position, record.goal)
        if made:
            self._unconfirmed, self._misses, self._surprises = None, 0, 0
        return True

    def _take_back(self) -> _Made:
        """Record that the last move was not made, and return it if it may be tried again."""
        session, made = self._session, self._unconfirmed
        assert made
        move, self._unconfirmed = made.move, None
        session.take_back(made.before)
        self.moves, self._misses = self.moves - 1, self._misses + 1
        self._listener(Placed(self._loop.now(), None, move, made.before))
        if self._misses > RETRIES:
            self._misses = 0
            picture = self._lookout.saved_picture()
            raise PositionUnknown(
                f"Disc {move.disc} could not be picked up from {move.source}. "
                f"Check the gripper.{picture}"
            )
        self._retry(f"Disc {move.disc} is still on {move.source}.")
        if session.checker.check_move(session.scene, move, made.number):
            self.park()
        return made

    def _doubt_a_win(self) -> None:
        if self._session.record.finished:
            self._session.forget_position("The game stopped before its goal was seen.")
