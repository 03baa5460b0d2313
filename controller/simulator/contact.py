"""Measures how near the tool and its load are to everything else, at one instant."""

from collections.abc import Sequence
from math import cos, hypot, inf, radians, sin

from controller.geometry import Pose
from controller.rig.layout import PegAxis
from controller.simulator.solids import Solid
from controller.simulator.stacks import Stacks

FAR = 15.0
GIVE = 1.0  # how hard a disc or a magnet may be pressed down before that counts as a crash
_STRIDE = 100.0


class Proximity:
    """Finds the least gaps between the tool's solids and the board, the pegs and the discs.

    Two things collide only if they overlap both sideways and in height. So for each pair it is
    enough that the wider of those two gaps stays open, which `sideways`, `down` and `up` ensure.

    `pressing` is the solid that is meant to come down on a stack, and `aim` is that stack's peg.
    For a tool that sinks by `slope`, the gap in height may be the one that lasts longer. It then
    takes the other's place, unless passing over could be a closer pass than the `tightest` yet.
    """

    def __init__(
        self,
        pose: Pose,
        solids: Sequence[Solid],
        stacks: Stacks,
        pressing: Solid | None,
        aim: PegAxis | None,
        slope: float,
        tightest: float,
    ) -> None:
        self.room = FAR  # how far the tool could move before a crash: negative in one
        self.between = "", ""
        self.clearance = FAR  # the least gap between things that aren't meant to touch
        self.sideways = self.down = self.up = _STRIDE
        self._x, self._y, self._z = pose[:3]
        self._along, self._across = cos(radians(pose.heading)), sin(radians(pose.heading))
        self._pressing, self._aim = pressing, aim
        self._slope, self._high_enough = slope, max(GIVE, tightest)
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
    def ways(self) -> tuple[float, float, float]:
        """Give how far the tool can go sideways, down and up, all at once."""
        least = min(self.room, self._high_enough)
        return max(self.sideways, least), max(self.down, least), max(self.up, least)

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
                self._keep_apart(low - top, beside)
                continue
            if axis.radius and leans:
                self._pass_leaning_peg(solid, axis, low)
            elif axis.radius:
                self._pass_peg(solid, axis, low, beside + widest - axis.radius)
            self._pass_discs(solid, axis, low, stacks)

    def _pass_discs(self, solid: Solid, axis: PegAxis, low: float, stacks: Stacks) -> None:
        high, give = self._z + solid.top, GIVE if solid is self._pressing else 0.0
        for disc in stacks.on[axis.name]:
            above, below = low - disc.bottom - disc.thickness, disc.bottom - high
            if above >= self.clearance:
                self._keep_apart(above, -inf)
                continue
            beside = solid.beside(*self._to_tool_frame(disc.x, disc.y), disc.radius)
            if stacks.gap and (under := stacks.gap + below) > beside:
                # Beneath the flange, only the hub is in the way.
                self.up = min(self.up, under)
                hub = beside + disc.radius - stacks.hub_radius
                self._keep_apart(above + give, hub, below)
                self._judge(solid, axis, disc.number, max(above, below), min(under, hub))
            else:
                self._keep_apart(above + give, beside, below)
                if beside < self.clearance and below < self.clearance:
                    self._judge(solid, axis, disc.number, max(above, below), beside)

    def _pass_leaning_peg(self, solid: Solid, axis: PegAxis, low: float) -> None:
        ends = min(max(low, axis.foot.z), axis.top), min(self._z + solid.top, axis.top)
        beside = min(solid.beside(*self._to_tool_frame(*axis.at(end)), axis.radius) for end in ends)
        self._pass_peg(solid, axis, low, beside)

    def _pass_peg(self, solid: Solid, axis: PegAxis, low: float, beside: float) -> None:
        self._keep_apart(low - axis.top, beside)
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

    def _keep_apart(self, above: float, beside: float, below: float = -inf) -> None:
        if beside >= above and beside >= below:
            if above < self._high_enough or above < self._slope * beside:
                if beside < self.sideways:
                    self.sideways = beside
            elif above < self.down:
                self.down = above
        elif above > below:
            if above < self.down:
                self.down = above
        elif below < self.up:
            self.up = below
