"""Measures how near the tool and its load are to everything else, at one instant."""

from collections.abc import Sequence
from math import cos, hypot, inf, radians, sin
from typing import NamedTuple

from controller.geometry import XY, Pose
from controller.rig.layout import PegAxis
from controller.simulator.solids import Solid
from controller.simulator.stacks import Stacks

FAR = 15.0
GIVE = 1.0  # how hard a disc or a magnet may be pressed down before that counts as a crash
_STRIDE = 100.0
_SAME = 0.05  # gaps that differ by less are equally tight


class Course(NamedTuple):
    """Says which way the tool is going, so that the gaps which last longest can be chosen."""

    way: XY = 0.0, 0.0  # seen from above
    slope: float = inf  # how far it sinks for each millimetre that it goes sideways


class Proximity:
    """Finds the least gaps between the tool's solids and the board, the pegs and the discs.

    Two things collide only if they overlap both sideways and in height. So for each pair it is
    enough that one gap stays open, which the limits in `ways` ensure. That is the widest gap,
    unless the tool's course passes over or by at one that is no less than the `tightest` yet.

    `pressing` is the solid that is meant to come down on a stack, and `aim` is that stack's peg.
    """

    def __init__(
        self,
        pose: Pose,
        solids: Sequence[Solid],
        stacks: Stacks,
        pressing: Solid | None,
        aim: PegAxis | None,
        course: Course,
        tightest: float,
    ) -> None:
        self.room = FAR  # how far the tool could move before a crash: negative in one
        self.between = "", ""
        self.clearance = FAR  # the least gap between things that aren't meant to touch
        self._sideways = self._astray = self._down = self._up = _STRIDE
        self._x, self._y, self._z = pose[:3]
        self._along, self._across = along, across = (
            cos(radians(pose.heading)),
            sin(radians(pose.heading)),
        )
        self._pressing, self._aim = pressing, aim
        (x, y), self._slope, self._enough = course.way, course.slope, max(GIVE, tightest - _SAME)
        self._ahead = abs(x * along + y * across) > abs(y * along - x * across)
        self.astray = (-across, along) if self._ahead else (along, across)  # square to its course
        for axis in stacks.peg_axes.values():
            self._pass_stack(axis, solids, stacks)
        away, height = stacks.outline.distance(pose.x, pose.y), pose.z - stacks.floor
        for solid in solids:
            above = height + solid.bottom
            if above >= self.clearance and above >= away:
                self._keep_apart(above, -inf)
            else:
                self._note(solid, aim, "the board", above, away - solid.extent)

    @property
    def ways(self) -> tuple[float, ...]:
        """Give how far the tool can go sideways, astray, down and up, all at once."""
        least = min(self.room, self._enough)
        ways = self._sideways, self._astray, self._down, self._up
        return tuple([least if way < least else way for way in ways])

    def _to_tool_frame(self, x: float, y: float) -> tuple[float, float]:
        """Do as `Pose.to_tool_frame` does, with the sine and cosine worked out only once."""
        x, y = x - self._x, y - self._y
        return x * self._along + y * self._across, y * self._along - x * self._across

    def _pass_stack(self, axis: PegAxis, solids: Sequence[Solid], stacks: Stacks) -> None:
        foot, top, widest, z = axis.foot, axis.top, axis.radius, self._z
        foot_x, foot_y, foot_z = foot.x, foot.y, foot.z
        ahead, left = self._to_tool_frame(foot_x, foot_y)
        if leans := axis.lean_x or axis.lean_y:
            widest += axis.lean * (top - foot_z)
        for disc in stacks.on[axis.name]:
            if (reach := disc.radius + hypot(disc.x - foot_x, disc.y - foot_y)) > widest:
                widest = reach
            if disc.bottom + disc.thickness > top:
                top = disc.top
        for solid in solids:
            low, beside = z + solid.bottom, solid.beside(ahead, left, widest)
            if foot_z > stacks.floor:
                step = beside + widest - axis.pad
                self._note(solid, axis, f"the board at {axis.name}", low - foot_z, step)
            if beside >= self.clearance or low - top >= self.clearance:
                self._keep_clear_of(solid, ahead, left, widest, low - top, beside)
                continue
            if axis.radius and leans:
                self._pass_leaning_peg(solid, axis, low)
            elif axis.radius:
                beside += widest - axis.radius
                self._keep_clear_of(solid, ahead, left, axis.radius, low - axis.top, beside)
                self._judge_peg(solid, axis, low, beside)
            self._pass_discs(solid, axis, low, stacks)

    def _pass_discs(self, solid: Solid, axis: PegAxis, low: float, stacks: Stacks) -> None:
        high, give = self._z + solid.top, GIVE if solid is self._pressing else 0.0
        for disc in stacks.on[axis.name]:
            above, below = low - disc.bottom - disc.thickness, disc.bottom - high
            if above >= self.clearance:
                self._keep_apart(above, -inf)
                continue
            x, y = self._to_tool_frame(disc.x, disc.y)
            beside = solid.beside(x, y, disc.radius)
            if stacks.gap and (under := stacks.gap + below) > beside:
                # Beneath the flange, only the hub is in the way.
                self._up = min(self._up, under)
                hub = beside + disc.radius - stacks.hub_radius
                self._keep_apart(above + give, hub, below)
                self._judge(solid, axis, disc.number, max(above, below), min(under, hub))
            else:
                self._keep_clear_of(solid, x, y, disc.radius, above + give, beside, below)
                if beside < self.clearance and below < self.clearance:
                    self._judge(solid, axis, disc.number, max(above, below), beside)

    def _pass_leaning_peg(self, solid: Solid, axis: PegAxis, low: float) -> None:
        ends = min(max(low, axis.foot.z), axis.top), min(self._z + solid.top, axis.top)
        beside = min(solid.beside(*self._to_tool_frame(*axis.at(end)), axis.radius) for end in ends)
        self._keep_apart(low - axis.top, beside)
        self._judge_peg(solid, axis, low, beside)

    def _judge_peg(self, solid: Solid, axis: PegAxis, low: float, beside: float) -> None:
        gap = max(low - axis.top, beside)
        if gap < self.room:
            self.room, self.between = gap, (solid.name, f"peg {axis.name}")
        if gap < self.clearance and not (solid is self._pressing and axis is self._aim):
            self.clearance = gap

    def _note(
        self, solid: Solid, axis: PegAxis | None, obstacle: str, above: float, beside: float
    ) -> None:
        self._keep_apart(above + GIVE if solid is self._pressing else above, beside)
        self._judge(solid, axis, obstacle, above, beside)

    def _judge(
        self, solid: Solid, axis: PegAxis | None, what: str | int, above: float, beside: float
    ) -> None:
        """Judge the gaps to something, which is a disc if it is given by its number."""
        presses = solid is self._pressing
        room = max(above + GIVE if presses else above, beside)
        if room < self.room:
            name = f"disc {what} on {axis.name}" if axis and isinstance(what, int) else str(what)
            self.room, self.between = room, (solid.name, name)
        if not (presses and axis and axis is self._aim):
            self.clearance = min(self.clearance, max(above, beside))

    def _keep_clear_of(
        self,
        solid: Solid,
        x: float,
        y: float,
        radius: float,
        above: float,
        beside: float,
        below: float = -inf,
    ) -> None:
        """Do as `_keep_apart` does for a cylinder, unless the solid is going to pass it by."""
        if above < self._enough and below < beside < self._sideways:
            passing = solid.passing(x, y, radius, self._ahead)
            if passing >= self._enough:
                self._astray = min(self._astray, passing)
                return
        self._keep_apart(above, beside, below)

    def _keep_apart(self, above: float, beside: float, below: float = -inf) -> None:
        if below > beside and below >= above:
            if below < self._up:
                self._up = below
        elif above > beside or (above >= self._enough and above >= self._slope * beside):
            if above < self._down:
                self._down = above
        elif beside < self._sideways:
            self._sideways = beside
