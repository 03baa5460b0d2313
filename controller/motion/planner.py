"""Plans each move as steps: fetch the disc, grip it, carry it and let it go."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from math import dist, inf
from typing import Any, NamedTuple

from controller.geometry import Point
from controller.motion.clearance import MovingShape
from controller.motion.falling import landing_seconds
from controller.motion.mechanism import Mechanism
from controller.motion.obstacles import CENTRED, OffCentre, Stack, Stacks, stacks_of
from controller.motion.places import Places
from controller.motion.routes import FindRoute, LiftAxis
from controller.motion.steps import Line, Open, Step, Wait
from controller.motion.take_up import TakeUp
from controller.puzzle import Game, Move
from controller.registry import mechanism_of
from controller.rig import Rig

_NO_DISTANCE = 1e-4
_ON_AXIS = 0.3


class Scene(NamedTuple):
    """Says where the discs are, and the tool: at the top disc of `peg`, or with no peg, parked.

    If it has just dropped that disc, it is higher by the disc's `fall`. After an interruption it
    is instead at `tip`, and `peg` is the one that it was working on.
    """

    stacks: Stacks
    peg: str | None = None
    tip: Point | None = None
    opening: float | None = None
    fall: float = 0.0


class Leg(NamedTuple):
    """Pairs a line with all that the check needs to judge it."""

    line: Line
    parts: tuple[MovingShape, ...]
    stacks: Stacks
    peg: str | None  # the peg that the tool is working on, if any
    laden: bool = False  # if so, the first part is the disc
    retracing: bool = False  # leaves the way that the tool came in, so it can only gain room

    @property
    def tool_parts(self) -> tuple[MovingShape, ...]:
        return self.parts[1:] if self.laden else self.parts


class Transfer(NamedTuple):
    """Holds the whole plan for one move."""

    move: Move
    fetch: list[Leg]
    grip: list[Step]
    carry: list[Leg]
    release: list[Step]
    before: Scene  # with the tool at the disc, about to grip it
    after: Scene
    sidesteps: tuple[Leg, ...] = ()  # lines of the grip and the release, for the check
    wait: float = 0.0  # seconds before the fetch, for a dropped disc to come to rest

    def steps(self) -> list[Step]:
        first = [Wait(self.wait)] if self.wait else []
        return [*first, *steps_of(self.fetch), *self.grip, *steps_of(self.carry), *self.release]


def stacks_after(stacks: Stacks, move: Move) -> Stacks:
    after = {**stacks, move.source: stacks[move.source][:-1]}
    after[move.target] += (move.disc,)  # which may be its own peg, when a held disc is put back
    return after


def steps_of(legs: Sequence[Leg]) -> list[Step]:
    """Turn legs into steps. A leg that goes nowhere moves only the jaws, or is left out."""
    return [
        line if line.start != line.end else Open(line.start_opening, line.end_opening)
        for line, *_ in legs
        if line.start != line.end or line.start_opening != line.end_opening
    ]


class Planner(Places):
    """Plans where the tool goes, from a rig's pegs, discs and gripper and its machine's reach.

    It holds no state of the game: each call takes a `Scene`. It also returns a plan when no plan is
    safe, so a `Checker` must judge the legs before they are sent.
    """

    def __init__(
        self, rig: Rig, mechanism: Mechanism, discs: int, off_centre: OffCentre = CENTRED
    ) -> None:
        super().__init__(rig, mechanism, discs, off_centre)
        self.take_up = TakeUp(rig, mechanism, self.router)
        # A move is planned for the check of the whole game, and is wanted again to be played.
        self._planned = lru_cache(maxsize=1024)(self._plan_transfer)

    @classmethod
    def for_rig(cls, rig: Rig, discs: int) -> "Planner":
        """Return a planner for the rig's own machine, and games with this many discs."""
        return cls(rig, mechanism_of(rig), discs)

    def parked_at(self, position: Sequence[str]) -> Scene:
        return Scene(stacks_of(position, list(self.rig.pegs)))

    def transfers(self, game: Game) -> Iterator[Transfer]:
        """Plan each move of a game in turn, starting from the parked pose."""
        scene = self.parked_at(game.start)
        for move in game.moves():
            yield (transfer := self.transfer(scene, move))
            scene = transfer.after

    def seconds(self, transfer: Transfer) -> float:
        return sum(map(self.mechanism.seconds, transfer.steps())) + self.mechanism.overhead

    def seconds_along(self, legs: Sequence[Leg]) -> float:
        return sum(map(self.mechanism.seconds, steps_of(legs)))

    def transfer(self, scene: Scene, move: Move) -> Transfer:
        """Return the plan for a move. Callers share it, and must not change its lists."""
        return self._planned(move, tuple(scene.stacks.items()), *scene[1:])

    def _plan_transfer(
        self, move: Move, piles: tuple[tuple[str, Stack], ...], *tool: Any
    ) -> Transfer:
        scene = Scene(dict(piles), *tool)
        _, source, target = move
        stacks, after = scene.stacks, stacks_after(scene.stacks, move)
        fall = self.fall_in(move, after)
        sidesteps: tuple[Leg, ...] = ()
        if self.tool.sidesteps:
            sidesteps = self.closing_in(stacks, source), self.closing_in(after, target, fall)
        grip, release = self.grip(stacks, source), self.release(after, target, fall)
        before = Scene(stacks, source)
        fetch, carry = self.travel(scene, source), self.carry(before, move)
        wait = self.still_after(scene.fall)
        if wait and source != scene.peg:  # The tool can be on its way to another peg meanwhile.
            wait = max(0.0, wait - self.seconds_along(fetch))
        end = Scene(after, target, fall=fall)
        return Transfer(move, fetch, grip, carry, release, before, end, sidesteps, wait)

    def fall_in(self, move: Move, after: Stacks) -> float:
        """Return how far a move's disc falls. One that is put back on its own peg is set down."""
        return self.fall(move.target, after[move.target]) if move.source != move.target else 0.0

    def still_after(self, fall: float) -> float:
        """Return the seconds from the end of a release until a disc with this fall lies still."""
        return max(0.0, landing_seconds(fall) - self.rig.gripper.settle)

    def grip(self, stacks: Stacks, peg: str) -> list[Step]:
        """Take hold of the top disc of a peg."""
        steps = self.tool.grip(stacks[peg][-1])
        if self.tool.dip or self.tool.sidesteps:
            steps.insert(0, self.closing_in(stacks, peg).line)
        return steps

    def release(self, stacks: Stacks, peg: str, fall: float = 0.0) -> list[Step]:
        """Let go of the top disc of a peg, this far above where it is to lie."""
        steps = self.tool.release(stacks[peg][-1])
        if self.tool.dip or self.tool.sidesteps:
            steps.append(self.closing_in(stacks, peg, fall).line.reversed())
        return steps

    def closing_in(self, stacks: Stacks, peg: str, fall: float = 0.0) -> Leg:
        """Plan from where the empty tool waits to where it holds the top disc, and may touch it."""
        *beneath, disc = stacks[peg]
        hold, width = self.letting_go(peg, stacks[peg], fall), self.tool.opening(disc)
        line = Line(self.waiting(hold, disc).base, hold.base, width, width)
        return Leg(line, self.tool.parts(width, width), {**stacks, peg: tuple(beneath)}, peg)

    def carry(self, scene: Scene, move: Move) -> list[Leg]:
        """Take the held disc, which the scene still shows on its source, down onto the target."""
        disc, source, target = move
        aloft = {**scene.stacks, source: scene.stacks[source][:-1]}
        after = stacks_after(scene.stacks, move)
        place = self.letting_go(target, after[target], self.fall_in(move, after))
        parts, width = self.tool.laden(disc), self.tool.closed(disc)

        def leg(start: Point, end: Point, peg: str | None, retracing: bool = False) -> Leg:
            return Leg(Line(start, end, width, width), parts, aloft, peg, True, retracing)

        def clear_of(peg: str | None, lift: LiftAxis) -> LiftAxis:
            return lift if peg is None else self._over(peg, aloft[peg], disc, lift)

        tip = scene.tip
        # Above the peg, the base may have been on its way past, to take up its backlash.
        below = clear_of(target, place).base.z - _ON_AXIS if self.take_up.overshoot else inf
        if tip and scene.peg == target and tip.z < below and dist(tip, place.at(tip.z)) < _ON_AXIS:
            return _moving([leg(tip, place.base, target, retracing=True)])
        pick = self._lift_from(tip, scene.peg) if tip else self.hold(source, scene.stacks[source])
        ends = clear_of(scene.peg, pick), clear_of(target, place)
        route = self.take_up.route(*ends, parts, self.obstacles.piles(aloft))
        return _moving(
            [
                leg(pick.base, route[0], scene.peg, retracing=tip is not None),
                *(leg(a, b, None) for a, b in pairwise(route)),
                leg(route[-1], place.base, target),
            ]
        )

    def travel(self, scene: Scene, peg: str | None, directly: bool = False) -> list[Leg]:
        """Take the empty tool to the top disc of a peg, or with None to its parked pose.

        Going `directly`, it does nothing to take up backlash.
        """
        if peg == scene.peg and not (scene.tip or scene.fall):
            return []
        there, target, opening = self._tool_at(Scene(scene.stacks, peg))
        if peg is None or directly:
            return self._travel_to(scene, there, target, opening, peg, self.router.route)
        hold, disc = self.hold(peg, scene.stacks[peg]), scene.stacks[peg][-1]
        over = self._over(peg, scene.stacks[peg][:-1], disc, hold).base
        find = partial(self.take_up.route, turn_back=self.take_up.turn(hold.base, over))
        return self._travel_to(scene, there, target, opening, peg, find)

    def standstill(self, scene: Scene) -> Leg:
        """Return a leg of no length, where the empty tool stands. It must not be parked."""
        leg = self.travel(scene, None)[0]
        start, _, opening, _ = leg.line
        return leg._replace(line=Line(start, start, opening, opening))

    def visit(self, scene: Scene, place: Point) -> list[Leg]:
        """Take the empty tool to a place in the open."""
        target, opening = LiftAxis.upright(place), self.tool.rest_opening
        return self._travel_to(scene, place, target, opening, None, self.take_up.route)

    def _over(self, peg: str, stack: Stack, disc: int, lift: LiftAxis) -> LiftAxis:
        """Return the part of a lift from which a held disc is clear above a peg and its stack."""
        top = self.obstacles.pile(peg, stack).top + self.margin + self.tool.height(disc)
        return LiftAxis(lift.at(max(top, lift.base.z)), lift.at)

    def _travel_to(
        self,
        scene: Scene,
        there: Point,
        target: LiftAxis,
        after: float,
        peg: str | None,
        find: FindRoute,
    ) -> list[Leg]:
        stacks = scene.stacks
        here, source, before = self._tool_at(scene._replace(tip=self._off_disc(scene)))
        swept = self.tool.parts(min(before, after), max(before, after))
        route = find(source, target, swept, self.obstacles.piles(stacks))
        leaving, arriving = self.tool.parts(before, before), self.tool.parts(after, after)
        legs = [
            Leg(Line(a, b, before, before), leaving, stacks, scene.peg, False, bool(scene.tip))
            for a, b in pairwise((scene.tip or here, here, source.base, route[0]))
        ]
        crossings = list(pairwise(route)) or [(route[0], route[0])]
        longest = max(crossings, key=lambda ends: dist(*ends))
        width = before
        for crossing in crossings:
            # The jaws change their opening on the way, where it costs no time.
            was, width = width, after if crossing is longest else width
            legs.append(Leg(Line(*crossing, was, width), swept, stacks, None))
        legs += [
            Leg(Line(a, b, after, after), arriving, stacks, peg)
            for a, b in pairwise((route[-1], target.base, there))
        ]
        return _moving(legs)

    def _off_disc(self, scene: Scene) -> Point | None:
        """Return the tip, moved aside if an interruption left a fixed jaw against a disc."""
        stacks, peg, tip, opening, _ = scene
        if not (self.tool.sidesteps and tip and peg and stacks[peg]):
            return tip
        disc = stacks[peg][-1]
        if tip.z >= self.obstacles.level(peg, stacks[peg]):
            return tip
        if opening is not None and opening < self.tool.opening(disc) - _ON_AXIS:
            return tip
        hold = self.hold(peg, stacks[peg])
        against, aside = hold.base._replace(z=tip.z), self.waiting(hold, disc).at(tip.z)
        between = tip.away_from(against, aside) < dist(against, aside) / 2
        return aside if between and dist(tip, aside) > _ON_AXIS else tip

    def _tool_at(self, scene: Scene) -> tuple[Point, LiftAxis, float]:
        """Return the empty tool's tip, its way out, and its opening."""
        stacks, peg, tip, opening, fall = scene
        if peg is not None and not tip:
            hold, disc = self.letting_go(peg, stacks[peg], fall), stacks[peg][-1]
            return self.waiting(hold, disc).base, self.exit(hold, disc), self.tool.opening(disc)
        tip = tip or self.mechanism.park
        way_out = LiftAxis.upright(tip)
        if peg is not None and self.lane and tip.z < self.obstacles.level(peg, stacks[peg]):
            pose = self.pose_at(tip)
            ahead, _ = pose.to_tool_frame(*self.obstacles.peg_axes[peg].at(tip.z))
            x, y = pose.from_tool_frame(min(0.0, ahead - self.lane), 0)
            way_out = LiftAxis.upright(Point(x, y, tip.z))
        return tip, way_out, self.tool.rest_opening if opening is None else opening

    def _lift_from(self, tip: Point, peg: str | None) -> LiftAxis:
        """Return the way up from wherever the tip holds a disc, leaning as its peg does."""
        if peg is None:
            return LiftAxis.upright(tip)
        axis = self.obstacles.peg_axes[peg]
        return LiftAxis(tip, axis._replace(foot=tip).point_at)


def _moving(legs: list[Leg]) -> list[Leg]:
    return [
        leg
        for leg in legs
        if dist(leg.line.start, leg.line.end) > _NO_DISTANCE
        or leg.line.start_opening != leg.line.end_opening
    ]
