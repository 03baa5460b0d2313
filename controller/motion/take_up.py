"""Takes up an arm's backlash, by turning its base anticlockwise into every pick and place.

Gravity holds the shoulder and the elbow against one side of their play. Nothing holds the base, so
it stops short on whichever side it came from. If that is always the same side, the error is the
same each time, and is part of the pegs' taught places.
"""

from collections.abc import Sequence
from math import dist, inf

from controller.geometry import Point, rotated
from controller.kinematics.motor_errors import LAG_SPREAD, errors_of
from controller.motion.clearance import MovingShape
from controller.motion.mechanism import Mechanism
from controller.motion.obstacles import Pile
from controller.motion.routes import LiftAxis, Router
from controller.rig import Rig
from controller.rig.arm import ArmMachine
from controller.rig.layout import play_of

NO_TURN = 0.02  # degrees: less than any servo's step
DESCENT = 10.0  # millimetres of it settle the other joints on the side that a game leaves them
_LEAST_PLAY = 3.0  # of a hole that may be lifted off its peg and put back while it is being taught
_SPARE = 0.5  # degrees
_SHARES = (1.0, 0.8, 0.6, 0.4)  # of the overshoot, tried in turn where a limit is near


def turned(point: Point, degrees: float) -> Point:
    """Return where the tip is once the base alone has turned this far anticlockwise."""
    return Point(*rotated(point.x, point.y, degrees), point.z)


class TakeUp:
    """Finds routes that end with the base turning anticlockwise, as far as reach allows."""

    def __init__(self, rig: Rig, mechanism: Mechanism, router: Router) -> None:
        self._mechanism, self._router = mechanism, router
        self.backlash = self.dead_band = self.lag = 0.0
        self.overshoot = 0.0  # degrees that the base must turn one way to be sure of its side
        self.sure_slack = 0.0  # degrees that it is known to turn back before the tool moves
        self.descent = 0.0  # how far the tool comes down to each place that it is taught
        machine = rig.machine
        if isinstance(machine, ArmMachine) and machine.expected_backlash:
            base, errors = machine.kinematics.joints.base, errors_of(rig)
            self.backlash = max(machine.expected_backlash, errors.backlash)
            self.dead_band, self.lag = errors.dead_band, errors.lag * (1 + LAG_SPREAD)
            # A joint that trails its command turns round this far short of where the command does.
            cut_short = min(base.acceleration * self.lag**2 / 2, base.speed * self.lag)
            self.overshoot = self.backlash + self.dead_band + cut_short + _SPARE
            self.sure_slack = self.dead_band + (machine.backlash or 0)
            play = play_of(rig)
            self.descent = DESCENT if play >= _LEAST_PLAY or not rig.board.peg_height else 0.0

    def past(self, place: Point, most: float = inf) -> Point | None:
        """Return where to go and come back from, to take up the backlash here, if anywhere."""
        overshoot = min(self.overshoot, most)
        pasts = (turned(place, -overshoot * share) for share in _SHARES if overshoot)
        return next((past for past in pasts if self._router.reaches((past, place))), None)

    def room(self, place: Point) -> float:
        """Return the degrees that the base turns into this place, when it comes from `past`."""
        return self.turn(past, place) if (past := self.past(place)) else 0.0

    def turn(self, start: Point, end: Point) -> float:
        """Return the degrees that the base turns anticlockwise from one place to another."""
        return self._mechanism.heading(*end.xy) - self._mechanism.heading(*start.xy)

    def route(
        self,
        source: LiftAxis,
        target: LiftAxis,
        parts: Sequence[MovingShape],
        piles: Sequence[Pile],
        turn_back: float = 0.0,
    ) -> list[Point]:
        """Return a route as `Router.route` does, which goes past its target and back if it must.

        On its way down a leaning peg, a disc may turn the base clockwise, into its play. The empty
        tool then ends with the same `turn_back`, so that it finds the disc where that was left.
        """
        if self.overshoot:
            back = turn_back if turn_back > NO_TURN else 0.0
            spare = self.turn(source.base, target.base) + back - self.overshoot
            ends = [back] if back else []
            ways = [ends] if spare >= 0 else [[back - self.overshoot * s, *ends] for s in _SHARES]
            for turns in filter(None, ways):
                if route := self._by_way_of(turns, source, target, parts, piles):
                    return route
        return self._router.route(source, target, parts, piles)

    def _by_way_of(
        self,
        turns: list[float],
        source: LiftAxis,
        target: LiftAxis,
        parts: Sequence[MovingShape],
        piles: Sequence[Pile],
    ) -> list[Point] | None:
        """Return a route that stops at each of these turns from the target, if one is in reach."""
        router, goal = self._router, target
        route: list[Point] = []
        # From the end backwards, since each stop must be high enough for the way on from it.
        for start in (*(_beside(target, turn) for turn in reversed(turns)), source):
            *first, stop = router.route(start, goal, parts, piles)
            # Coming to a stop higher than need be, the tool sinks on its way on.
            if route and (
                dist(stop, route[0]) < 1e-6 or router.clears((stop, route[1]), parts, piles)
            ):
                del route[0]
            route = [*first, stop, *route]
            goal = LiftAxis(route[0], start.at)
        return route if router.reaches([source.base, *route, target.base]) else None


def _beside(lift: LiftAxis, turn: float) -> LiftAxis:
    return LiftAxis(turned(lift.base, turn), lambda z: turned(lift.at(z), turn))
