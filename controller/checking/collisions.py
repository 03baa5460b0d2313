"""Finds where the tool, its disc or the body comes too near the board, a peg or a stack."""

from collections.abc import Container
from functools import lru_cache, partial
from math import inf, sqrt
from typing import NamedTuple

from controller.checking.body import Body, GantryBlocks
from controller.checking.links import ArmLinks
from controller.checking.report import PRECISION, ErrorContext
from controller.motion.clearance import Gaps, MovingShape, Obstacle
from controller.motion.obstacles import Pile
from controller.motion.planner import Leg, Planner
from controller.motion.steps import Line
from controller.rig.arm import ArmMachine
from controller.rig.gantry import Gantry

FAR = 100.0  # wider gaps than this are not worth measuring
# These keys move a part up, and the rest move it sideways.
_VERTICAL_KEYS = ("discs.thickness", "discs.gap", "gripper.finger.length")


class Contact(NamedTuple):
    """Records how near one part comes to one obstacle on a leg."""

    gap: float
    context: ErrorContext
    part: MovingShape
    obstacle: Obstacle
    peg: str | None  # that the obstacle belongs to
    at_work: bool  # whether the tool is working on that peg
    needed: float
    leg: Leg


def body_of(planner: Planner) -> Body | None:
    machine = planner.rig.machine
    if isinstance(machine, ArmMachine) and machine.body.model_fields_set:
        return ArmLinks(planner, machine)
    if isinstance(machine, Gantry) and machine.body.blocks():
        return GantryBlocks(planner, machine)
    return None


class CollisionSearch:
    """Collects the tightest gap of a plan, and the worst contact of each part and obstacle kind.

    Measuring a gap is slow, so it measures only those that beat what it has found so far.
    """

    def __init__(
        self,
        planner: Planner,
        widest: float,
        known_clear: Container[object] = (),
        extra: float = 0,
        body: Body | None = None,
    ) -> None:
        """Prepare a search that skips the cases in `known_clear`, taken from another's `seen`.

        `widest` is the widest gap that is worth measuring when it is no fault. `extra` is added to
        the clearance needed from the pegs and stacks that are only passed. Searches can share a
        `body`, and so what it has worked out.
        """
        self._planner, self._sweeps = planner, planner.sweeps
        self._widest, self._known_clear, self._extra = widest, known_clear, extra
        self._body = body or body_of(planner)
        self.seen: set[object] = set()
        self.tightest: Contact | None = None
        self.contacts: dict[tuple[str, str, bool], Contact] = {}

    def add(self, leg: Leg, context: ErrorContext) -> None:
        line, parts = leg.line, leg.parts
        if leg.retracing or not parts:
            return
        extent, bottom = _bounds(parts)
        self._pass_board(leg, extent, context)
        low = min(line.start.z, line.end.z) + bottom
        widest, ends = self._widest_of_interest(), (line.start.xy, line.end.xy)
        for pile in self._planner.obstacles.piles(leg.stacks):
            if low - pile.top >= widest:
                continue
            away = self._sweeps.distance(pile.foot, *ends) - pile.extent
            if away - extent < widest:
                case = line, parts, pile.peg, pile.stack, leg.peg
                if case not in self._known_clear and case not in self.seen:
                    self.seen.add(case)
                    self._pass_pile(leg, pile, away, context)
        if self.body_may_come_near(line):
            self.add_body(leg, context)

    def body_may_come_near(self, line: Line) -> bool:
        return self._body is not None and self._body.least_gap(line) < self._widest_of_interest()

    def add_body(self, leg: Leg, context: ErrorContext) -> None:
        """Judge the machine's body alone on this leg."""
        case = leg.line, leg.laden and leg.parts[0], *leg.stacks.items()
        if not self._body or case in self._known_clear or case in self.seen:
            return
        self.seen.add(case)
        piles, needed = self._planner.obstacles.piles(leg.stacks), self._needed(at_work=False)
        for gap, part, obstacle, peg in self._body.passes(leg, piles, self._worth_noting_of_body):
            at_work = peg in (leg.peg, None)
            self.note(Contact(gap, context, part, obstacle, peg, at_work, needed, leg))

    def note(self, contact: Contact) -> None:
        if not self.tightest or contact.gap < self.tightest.gap:
            self.tightest, self._widest = contact, contact.gap
        if contact.gap < contact.needed - PRECISION:
            self.contacts[contact.part.key, contact.obstacle.kind, contact.at_work] = contact

    def _pass_board(self, leg: Leg, extent: float, context: ErrorContext) -> None:
        obstacles, needed = self._planner.obstacles, self._needed(at_work=True)
        start, end = leg.line.start, leg.line.end
        # Only a tool that parks or homes beside the board may go below the board's top.
        vertical = start.xy == end.xy and not leg.peg
        if vertical and obstacles.outline.distance(start.x, start.y) > extent + needed:
            return
        height, widest = min(start.z, end.z) - obstacles.floor, self._widest_of_interest(True)
        for part in leg.tool_parts if leg.peg else leg.parts:
            gap = height + part.bottom
            if gap < widest and gap < min(self._worth_noting(part, "board", at_work=True)):
                floor = Obstacle("board", "the board", 0, 0, inf, obstacles.floor)
                self.note(Contact(gap, context, part, floor, leg.peg, True, needed, leg))

    def _pass_pile(self, leg: Leg, pile: Pile, away: float, context: ErrorContext) -> None:
        closer_than, line, at_work = self._sweeps.closer_than, leg.line, pile.peg == leg.peg
        # A disc is meant to slide on its peg and land on its stack, and a magnet to touch a disc.
        touching = at_work and not leg.laden and self._planner.tool.touches_top_disc
        widest, low = self._widest_of_interest(), min(line.start.z, line.end.z) - pile.top
        for part in leg.tool_parts if at_work else leg.parts:
            if low + part.bottom >= widest or away - part.footprint.extent >= widest:
                continue
            for hull, members in pile.groups:
                bound = self._worth_noting(part, hull.kind, at_work)
                if not closer_than(bound, line, part, hull):
                    continue
                for obstacle in members[:-1] if touching and hull.kind == "disc" else members:
                    if not closer_than(bound, line, part, obstacle):
                        continue
                    if (gap := self._measure(line, part, obstacle, at_work)) is not None:
                        needed = self._needed(at_work)
                        self.note(
                            Contact(gap, context, part, obstacle, pile.peg, at_work, needed, leg)
                        )
                        bound = self._worth_noting(part, hull.kind, at_work)

    def _measure(
        self, line: Line, part: MovingShape, obstacle: Obstacle, at_work: bool
    ) -> float | None:
        """Return the gap, or None for a step in the board that is cleared on the slant."""
        sweeps, needed = self._sweeps, self._needed(at_work)
        gap = sweeps.gap(lambda size: (size, size), line, part, obstacle)
        if gap >= needed - PRECISION:
            return gap
        slant = needed / sqrt(2)
        if obstacle.kind == "board" and not any(
            sweeps.closer_than(gaps, line, part, obstacle)
            for gaps in ((needed, slant), (slant, needed))
        ):
            return None
        along_remedy = partial(self._along_remedy, part, obstacle.kind, at_work)
        return sweeps.gap(along_remedy, line, part, obstacle)

    def _along_remedy(self, part: MovingShape, kind: str, at_work: bool, gap: float) -> Gaps:
        """Return gaps that measure a shortfall the way that its remedy moves: sideways or up."""
        needed = self._needed(at_work) - PRECISION
        vertical = at_work and self._planner.tool.key_for(part, kind) in _VERTICAL_KEYS
        return (needed, gap) if vertical else (gap, needed)

    def _needed(self, at_work: bool) -> float:
        return self._planner.margin + (0.0 if at_work else self._extra)

    def _widest_of_interest(self, at_work: bool = False) -> float:
        needed = self._planner.margin + (0.0 if at_work else self._extra)
        return (self._widest if self._widest > needed else needed) - PRECISION

    def _worth_noting(self, part: MovingShape, kind: str, at_work: bool) -> Gaps:
        if self.contacts and (worst := self.contacts.get((part.key, kind, at_work))):
            return self._along_remedy(part, kind, at_work, worst.gap - PRECISION)
        widest = self._widest_of_interest(at_work)
        return widest, widest

    def _worth_noting_of_body(self, part: MovingShape) -> float:
        found = [c.gap for c in self.contacts.values() if c.part.key == part.key]
        return min(found) - PRECISION if found else self._widest_of_interest()


@lru_cache(maxsize=1024)
def _bounds(parts: tuple[MovingShape, ...]) -> tuple[float, float]:
    """Return how far these parts reach from the tip, and the height of the lowest."""
    return max(part.footprint.extent for part in parts), min(part.bottom for part in parts)
