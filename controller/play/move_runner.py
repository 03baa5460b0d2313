"""Makes one move at a time, through any pauses, and tries again if the sensor says so."""

from collections.abc import Callable
from math import inf

from controller.checking.checker import context_of, parking_from
from controller.checking.report import ErrorContext
from controller.errors import MachineError
from controller.motion.planner import Leg, Scene, Transfer, stacks_after
from controller.play.pause import Pause
from controller.play.trips import Trip
from controller.puzzle import Move
from controller.session.events import Lifted, MoveBegan, Note, Placed
from controller.session.loop import never
from controller.session.motion import Motion
from controller.session.session import Session

RETRIES = 2


class PositionUnknown(Exception):
    """A sensor or an observer has found that the discs are not as the journal had them."""


class DiscLost(PositionUnknown):
    """The sensor has found that a disc fell from the gripper."""


class MoveRunner:
    """Turns moves into the session's motions, grips and releases, and counts them.

    A move is planned once. It is planned again only after a nudge or a failed grip.
    """

    def __init__(self, session: Session) -> None:
        self.moves = self.retries = 0
        self.pause = Pause(session)
        self._session, self._loop, self._listener = session, session.loop, session.listener
        self._has_sensor = True  # until the driver has said otherwise
        self._still_at = -inf  # when the disc that was last dropped will lie still

    def make(self, move: Move, number: int) -> None:
        """Make the move. A stop that comes before the grip leaves it unmade."""
        session, loop, context = self._session, self._loop, context_of(number, move)
        transfer = self._plan(move)
        self._listener(MoveBegan(loop.now(), number, move, session.planner.seconds(transfer)))
        loop.paused |= loop.stepping
        if move.source == session.scene.peg:
            self.wait_for_landing()
        for attempt in range(RETRIES + 1):
            if attempt:
                self._retry(f"Disc {move.disc} didn't come with the gripper.")
                transfer = self._plan(move)
            transfer = self._fetch(Trip("fetch", move.source, context, move), transfer)
            self.wait_for_landing()
            if loop.stopping:
                return
            gripped_at = loop.now()
            session.pick(move, transfer.grip)
            seconds = session.planner.seconds_along(transfer.carry)
            self._listener(Lifted(loop.now(), move, seconds, gripped_at))
            if self._sense() is None:
                self.deliver(move, number, transfer)
                return
            # A switch may feel a disc that merely lies under the tool, so ask it after the lift.
            nudged = self._go(Trip("lift", move.source, context, move), transfer.carry)
            if self._sense():
                lifted = transfer.carry[0].peg == move.source
                rest = transfer._replace(carry=transfer.carry[1:]) if lifted else transfer
                self.deliver(move, number, None if nudged else rest)
                return
            self._let_go(move)
            self._listener(Placed(loop.now(), None, move, session.record.position))
        what = f"Disc {move.disc} could not be picked up from {move.source}."
        raise PositionUnknown(self._contradicted(what))

    def deliver(self, move: Move, number: int, planned: Transfer | None = None) -> None:
        """Take the disc in the gripper to its peg, and leave it there."""
        session, context = self._session, context_of(number, move)
        nudged = self._go(Trip("carry", move.target, context, move), planned and planned.carry)
        if self._sense() is False:
            what = self._contradicted(f"Disc {move.disc} was lost on its way to {move.target}.")
            self._let_go(move)
            raise DiscLost(what)
        if planned and not nudged:
            session.place(move, planned.release)
        else:
            after = stacks_after(session.stacks, move)
            fall = session.planner.fall_in(move, after)
            session.place(move, session.planner.release(after, move.target, fall))
        self._still_at = self._loop.now() + session.planner.still_after(session.scene.fall)
        if self._has_sensor:
            self._confirm_release(move, context)
        made = move.source != move.target
        session.finish_move(move if made else None)
        self.moves += made
        position = session.record.position
        self._listener(Placed(self._loop.now(), number if made else None, move, position))

    def confirm(self) -> None:
        """Have the last move seen now, if there is an observer, as no other may follow soon."""

    def finish(self) -> None:
        """Park at the end of a game, and have the discs seen if there is an observer."""
        self.park()

    def wait_for_landing(self) -> None:
        """Stand still until any disc that was dropped has come to rest."""
        if self._loop.now() < self._still_at:
            self._session.idle(lambda: self._loop.now() >= self._still_at)

    def hover_over(self, peg: str, seconds: float) -> None:
        """Go above a peg and stay there for a while, in which a pause can nudge it."""
        trip = Trip("hover", peg, ErrorContext(f"On the way to hover over {peg},"))
        self._go(trip)
        if not self._loop.stopping:
            self._listener(Note(f"Over peg {peg}."))
            self._loop.paused |= self._loop.stepping
            self.rest(seconds, trip)

    def rest(self, seconds: float, finished: Trip | None = None) -> None:
        """Stand still for this long, and until any pause is over. A stop ends it at once."""
        loop, until = self._loop, self._loop.now() + seconds
        while not loop.stopping and (loop.paused or loop.now() < until):
            self._session.idle(lambda: loop.stopping or loop.paused or loop.now() >= until)
            if loop.paused:
                self.pause.wait(finished, arrived=True)

    def park(self) -> None:
        session, scene, legs = self._session, self._session.scene, None
        trip = Trip("park", None, parking_from(scene.peg))
        if self._discs_in_doubt:
            wary = session.planner.travel(self._among_towers(), None)
            legs = None if session.checker.check_legs(wary, trip.context) else wary
        self._go(trip, legs)
        self.wait_for_landing()

    @property
    def _discs_in_doubt(self) -> bool:
        return bool(self._session.record.unknown_because)

    def _among_towers(self) -> Scene:
        """Any peg but the tool's own may hold any discs, so take each to hold a whole tower."""
        scene, tower = self._session.scene, self._session.planner.tower
        stacks = {peg: on if peg == scene.peg else tower for peg, on in scene.stacks.items()}
        return scene._replace(stacks=stacks)

    def _fetch(self, trip: Trip, transfer: Transfer) -> Transfer:
        """Take the empty tool to the disc, and return the move's plan as it then stands."""
        nudged = self._go(trip, transfer.fetch)
        return self._plan(transfer.move) if nudged and not self._loop.stopping else transfer

    def _plan(self, move: Move) -> Transfer:
        return self._session.planner.transfer(self._session.scene, move)

    def _go(
        self,
        trip: Trip,
        legs: list[Leg] | None = None,
        *,
        ends_at_pause: bool = False,
        meanwhile: Callable[[], object] = never,
    ) -> bool:
        """Run a trip through any pauses, and return whether a peg was nudged on the way."""
        session, loop, first = self._session, self._loop, self._session.checker
        droppable = trip.may_be_dropped

        def is_interrupted() -> bool:
            meanwhile()
            return loop.paused or (droppable and loop.stopping)

        motion = trip.plan(session.planner, session.scene) if legs is None else trip.along(legs)
        rest = session.follow(self._held_up(motion, trip), is_interrupted)
        while rest:
            nudged = loop.paused and self.pause.wait(trip)
            if ends_at_pause and (nudged or not loop.stopping):
                break
            if droppable and loop.stopping:
                way_home = session.planner.travel(session.scene, None)
                if not session.checker.check_legs(way_home, trip.context):
                    break
                droppable = False
            if nudged:
                rest = session.follow(trip.plan(session.planner, session.scene), is_interrupted)
            else:
                rest = session.carry_on(rest, is_interrupted)
        return session.checker is not first

    def _held_up(self, motion: Motion, trip: Trip) -> Motion:
        """Give a fetch with nowhere to go a leg of no length, so that a pause holds up the grip."""
        if motion.legs or trip.kind != "fetch" or not self._loop.paused:
            return motion
        return motion._replace(legs=[self._session.planner.standstill(self._session.scene)])

    def _sense(self) -> bool | None:
        holding = self._session.sense() if self._has_sensor else None
        self._has_sensor = holding is not None
        return holding

    def _let_go(self, move: Move) -> None:
        self._session.let_go(move.disc)
        self._session.finish_move(None)

    def _confirm_release(self, move: Move, context: ErrorContext) -> None:
        session = self._session
        for attempt in range(RETRIES + 1):
            if attempt:
                self._retry(f"Disc {move.disc} didn't leave the gripper.")
                self.wait_for_landing()
                self._go(Trip("come back", move.target, context, move))
                session.shake_off(move)
            self._go(Trip("back off", move.target, context, move))
            if not self._sense():
                return
        # Parking would drag the disc against its peg, so the machine stays where it is.
        raise MachineError(f"Disc {move.disc} will not leave the gripper, at {move.target}.")

    def _retry(self, why: str) -> None:
        self.retries += 1
        self._listener(Note(f"{why} Trying again."))

    def _contradicted(self, what: str) -> str:
        self._session.forget_position(f"The sensor did not agree with the journal. {what}")
        return what
