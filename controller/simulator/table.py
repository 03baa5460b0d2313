"""Judges a game. Told only where the tool is, it works out what is gripped, dropped or hit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from math import dist, hypot, inf, radians, sqrt
from typing import Literal, NamedTuple

from controller.geometry import Pose
from controller.rig import Rig
from controller.rig.gripper import FaceGripper, Fork, Jaws, Stylus
from controller.rig.layout import PegAxis
from controller.simulator.contact import FAR, Course, Proximity
from controller.simulator.falls import landing_place, seconds_to_rest
from controller.simulator.grasp import LEAST_STEP, TOUCH, Catch, attracted, forked, pinned, squeezed
from controller.simulator.machine_body import body_of
from controller.simulator.solids import STYLUS, Box, Solid, Tube, solids_of
from controller.simulator.stacks import Disc, Stacks
from controller.simulator.world import MishapKind

_SAFE_FALL = 2.0
_SQUEEZE = 1.5  # jaws that close this far while the tool stands still were trying to grip
_STILL = 0.3
_SAME_MISHAP = 10.0  # seconds
_MOST_TILT = 10.0
_CREEP = LEAST_STEP / sqrt(2)  # each way, so that a slanting step is no longer than LEAST_STEP


@dataclass(frozen=True)
class Mishap:
    """Records something that went wrong on the table."""

    kind: MishapKind
    what: str
    move: int
    time: float

    def __str__(self) -> str:
        if self.kind == "unfinished":  # This concerns the whole game, and no one move.
            return f"At {self.time:.1f} s, {self.what}."
        return f"In move {self.move}, at {self.time:.1f} s, {self.what}."


class Handling(NamedTuple):
    """Records that a disc was lifted from a peg or placed on one."""

    time: float
    action: Literal["lifted", "placed"]
    disc: int
    peg: str


class Load(NamedTuple):
    """Describes the discs that the gripper holds."""

    discs: list[Disc]  # from the bottom up
    solid: Tube  # the bottom one, in the tool's frame
    source: str


class Table:
    """The table is the `World` behind a mock in a simulation, and lists every mishap that it sees.

    It shares no geometry with the planner but the rig's layout. It steps along each motion, and
    measures the gaps again whenever the tool could have closed the least of them.
    """

    def __init__(self, rig: Rig, position: Sequence[str]) -> None:
        """Set out what the rig says, which may differ from what the controller believes."""
        self.stacks = Stacks(rig, position)
        self.mishaps: list[Mishap] = []
        self.handlings: list[Handling] = []
        self.moves = 0
        self.tightest = FAR  # the least gap seen between things that aren't meant to touch
        self.time = 0.0
        self.pose = Pose(0, 0, 0)
        self.failing_grips = 0  # how many of the next grips are to slip
        self.failing_releases = 0  # how many of the next releases leave the disc on the magnet
        self.position_before_lift = tuple(position)
        self._rig, self._gripper = rig, rig.gripper
        self._slipped_on = 0.0  # the diameter of a disc that the jaws closed on, but don't hold
        self.opening = rig.gripper.opening.max if isinstance(rig.gripper, Jaws) else 0.0
        self._solids_at = lru_cache(maxsize=1024)(partial(solids_of, rig.gripper))
        self._width = self.opening  # between the fingers, as they are judged
        self._finger = next(iter(self._solids), None)  # Opening the jaws only moves it sideways.
        lever = max([rig.discs.diameters[-1], *(solid.extent for solid in self._solids)])
        self._per_degree = radians(lever)  # how far any part goes as the tool turns
        self.load: Load | None = None
        self._falling = 0, -inf  # the disc that was last dropped, and when it lies still
        self._energised = False
        # How far the tool could go sideways, astray, down and up when it was last measured, and
        # what share of that is left before it must be measured again.
        self._room: tuple[float, ...] = (FAR,) * 4
        self._astray = 1.0, 0.0
        self._free_travel = 0.0
        self._lean = max(axis.lean for axis in self.stacks.peg_axes.values())
        self._forks = isinstance(rig.gripper, Fork)
        self._body = body_of(rig)
        self._still_at, self._closed_by = self.pose, 0.0
        self._closing_in = False  # on a disc, so that a small gap is no fault
        self._level = False  # whether the tool is moving with hardly any rise or fall

    @property
    def position(self) -> tuple[str, ...]:
        return self.stacks.position

    @property
    def _solids(self) -> list[Solid]:
        return self._solids_at(self._width)

    @property
    def holding(self) -> int | None:
        return self.load.discs[0].number if self.load else None

    @property
    def finger_gap(self) -> float:
        """Give the real gap between the jaws, which stop at a disc however far they are sent."""
        return max(self.opening, 2 * self.load.solid.radius if self.load else self._slipped_on)

    def report(self, kind: MishapKind, what: str) -> None:
        lately = (m for m in self.mishaps[-8:] if self.time - m.time < _SAME_MISHAP)
        if not any(m.what == what and m.move == self.moves + 1 for m in lately):
            self.mishaps.append(Mishap(kind, what, self.moves + 1, self.time))

    def restack(self, position: Sequence[str]) -> None:
        """Someone has emptied the gripper and set the discs out."""
        if tuple(position) != self.position:
            self.stacks = Stacks(self._rig, position)
        self.position_before_lift = tuple(position)
        self.load, self._free_travel, self._closed_by = None, 0.0, 0.0
        self._width = self.finger_gap

    def put_tool(self, pose: Pose) -> None:
        self.pose = self._still_at = pose
        if self._body:
            self._body.free_travel = 0.0
        self._free_travel = 0.0

    def move(self, time: float, pose: Pose, opening: float | None = None) -> None:
        self.time = time
        start, was = self.pose, self.opening
        opening = was if opening is None else opening
        if opening == was and pose == start:
            return
        x, y, rise = pose.x - start.x, pose.y - start.y, pose.z - start.z
        level = hypot(x, y)
        fingers = abs(opening - was) / 2  # which also rise and fall, if they are hinged
        sway = fingers + self._lean * abs(rise)  # sideways in any direction
        sway += abs(pose.heading - start.heading) * self._per_degree
        sideways = level + sway
        down, up = (fingers, fingers + rise) if rise > 0 else (fingers - rise, fingers)
        self._level = -LEAST_STEP < rise < LEAST_STEP
        forking = self._forks and level < TOUCH and not self.load
        self._closing_in = forking or 2 * fingers > TOUCH
        left = 1.0  # the share of this motion that lies ahead
        while True:
            room_sideways, room_astray, room_down, room_up = self._room
            cost = sideways / room_sideways
            if (
                astray := abs(x * self._astray[0] + y * self._astray[1]) + sway
            ) > cost * room_astray:
                cost = astray / room_astray
            if down > cost * room_down or up > cost * room_up:
                cost = max(down / room_down, up / room_up)
            if left * cost <= self._free_travel:
                break
            left -= self._free_travel / cost
            self._arrive(pose.towards(start, left), opening + (was - opening) * left)
            self._measure(Course((x, y), down / sideways if sideways else inf))
        self._free_travel -= left * cost
        self._arrive(pose, opening)
        if self._body and (hit := self._body.follow(start, pose, hypot(level, rise), self.stacks)):
            self.report("collision", hit)

    def energise(self, time: float, on: bool) -> None:
        self.time = time
        gripper = self._gripper
        if on == self._energised or isinstance(gripper, Fork):
            return
        self._energised = on
        if self.load and isinstance(gripper, FaceGripper) and (on or self.failing_releases):
            if not on:
                self.failing_releases -= 1
            return
        if isinstance(gripper, Jaws):
            self.move(time, self.pose, gripper.opening.min if on else gripper.opening.max)
        elif not on:
            if self.load:
                self._let_go()
        elif isinstance(gripper, Stylus):
            self._free_travel = 0.0
            if catch := pinned(self.pose, self.stacks):
                self._take(*catch)
        else:
            self._measure(Course())
            if catch := attracted(gripper, self.pose, self.stacks):
                self._take(*catch)
            else:
                self.report("empty grip", f"{self._solids[0].name} was switched on over air")

    def go_limp(self, time: float) -> None:
        """Jaws with no power stay where they are, but no longer squeeze."""
        self.time = time
        if self.load and isinstance(self._gripper, Jaws):
            self._arrive(self.pose, 2 * self.load.solid.radius + 10 * TOUCH)

    def _arrive(self, pose: Pose, opening: float) -> None:
        """Take the tool to a pose on its way, gripping or releasing as the jaws or fork would."""
        before, was = self.pose, self.opening
        self.pose, self.opening = pose, opening
        if self._forks:
            self._work_fork(before.z)
        if opening == was and not self._closed_by:
            self._still_at = pose
            return
        held = self.load is not None
        if opening != was:
            load = self.load
            if load and opening > 2 * load.solid.radius + 2 * TOUCH:
                self._let_go()
            elif opening > self._slipped_on > 0:
                self._slipped_on = 0.0
            elif not load and opening < was and not self._slipped_on:
                self._squeeze()
            self._width = 2 * self.load.solid.radius if self.load else self.finger_gap
        moved, reopened = dist(pose[:3], self._still_at[:3]), opening > was + TOUCH
        if moved > _STILL or reopened:
            # Jaws that go on sideways or down were only narrowing on their way to a disc.
            lifting = pose.z - self._still_at.z > moved / 2
            # Nor did jaws miss that were stopped short of their disc, and have opened again.
            tried = self._closed_by > _SQUEEZE and not held
            if tried and (lifting or (reopened and not self._push(was, TOUCH))):
                self.report("empty grip", "the jaws closed on air")
            self._still_at, self._closed_by = pose, 0.0
        else:
            self._closed_by += was - opening

    def _measure(self, course: Course) -> None:
        """Report any collision here, and find how far the tool can go before one could happen."""
        solids: list[Solid] = self._solids
        pressing: Solid | None = None
        aim = None
        if self.load:
            pressing = self.load.solid
            solids, aim = [pressing, *solids], self.stacks.beneath(self._carried())
        elif isinstance(self._gripper, FaceGripper):
            pressing, aim = solids[0], self._aimed_at(self._gripper)
        elif isinstance(self._gripper, Stylus) and self._energised:
            solids = [STYLUS]
        elif isinstance(self._gripper, Jaws) and (self._gripper.fixed_jaw or self._slipped_on):
            # A jaw that lies against its disc slides it along, if it goes a little further.
            nudged = self._push(self.finger_gap, LEAST_STEP + TOUCH)
            self._closing_in |= nudged is not None and self._level
        near = Proximity(self.pose, solids, self.stacks, pressing, aim, course, self.tightest)
        if not self._closing_in:
            self.tightest = min(self.tightest, near.clearance)
        if near.room < -TOUCH:
            self.report("collision", "{} hit {}".format(*near.between))
        self._room = near.ways if near.room >= LEAST_STEP else (_CREEP,) * 4
        self._astray, self._free_travel = near.astray, 1.0

    def _carried(self) -> Disc:
        """Return the lowest held disc, with its place brought up to date."""
        assert self.load
        disc, solid = self.load.discs[0], self.load.solid
        disc.x, disc.y = self.pose.from_tool_frame(solid.x, solid.y)
        disc.bottom = self.pose.z + solid.bottom
        return disc

    def _aimed_at(self, gripper: FaceGripper) -> PegAxis | None:
        centre = self.pose.from_tool_frame(-gripper.offset.x, -gripper.offset.y)
        for axis in self.stacks.peg_axes.values():
            if dist(centre, axis.at(self.pose.z)) < LEAST_STEP + axis.lean * FAR:
                return axis
        return None

    def _squeeze(self) -> None:
        catch = self._push(self.opening)
        if catch and self.opening / 2 <= catch.disc.radius + TOUCH:
            self._take(*catch)

    def _push(self, opening: float, most: float = inf) -> Catch | None:
        jaws, finger = self._gripper, self._finger
        assert isinstance(jaws, Jaws)
        assert isinstance(finger, Box)
        if catch := squeezed(jaws, finger, opening, self.pose, self.stacks, most):
            name, disc = catch
            axis = self.stacks.peg_axes[name]
            if axis.radius and self.stacks.beneath(disc) is not axis:
                self.report("collision", f"the jaws forced disc {disc.number} against peg {name}")
        return catch

    def _work_fork(self, from_z: float) -> None:
        tine = self._finger
        assert isinstance(tine, Box)
        if self.load:
            disc = self._carried()
            axis = self.stacks.beneath(disc)
            if axis and disc.bottom < self.stacks.surface(axis) - 2 * TOUCH:
                self._let_go()
        elif self.pose.z > from_z and (catch := forked(tine, from_z, self.pose, self.stacks)):
            self._take(*catch)

    def _take(self, name: str, disc: Disc) -> None:
        if self.failing_grips:
            self.failing_grips -= 1
            self._slipped_on, self._closed_by = 2 * (disc.radius + TOUCH), -inf
            return
        fallen, still_at = self._falling
        if self.time < still_at:
            self.report("drop", f"disc {disc.number} was gripped before disc {fallen} had landed")
        self.position_before_lift = self.position
        stack = self.stacks.on[name]
        index = stack.index(disc)
        discs = stack[index:]
        del stack[index:]
        if len(discs) > 1:
            what = f"disc {disc.number} was gripped with disc {discs[1].number} on top of it"
            self.report("two discs", what)
        if abs(self.pose.tilt) > _MOST_TILT:
            self.report("machine", f"the tool gripped {abs(self.pose.tilt):.0f}° from upright")
        bottom = disc.bottom - self.pose.z
        solid = Tube(
            f"disc {disc.number}",
            bottom,
            bottom + disc.thickness,
            *self.pose.to_tool_frame(disc.x, disc.y),
            disc.radius,
            self.stacks.hole_radius,
        )
        self.load = Load(discs, solid, name)
        self.handlings.append(Handling(self.time, "lifted", disc.number, name))
        self._free_travel = 0.0

    def _let_go(self) -> None:
        assert self.load
        lowest = self._carried()
        load, self.load = self.load, None
        self._free_travel = self._closed_by = 0.0
        if not (axis := self.stacks.beneath(lowest)):
            self.report("drop", f"disc {lowest.number} was dropped away from every peg")
            return
        stack = self.stacks.on[axis.name]
        fall = lowest.bottom - self.stacks.surface(axis)
        threaded = lowest.bottom + lowest.thickness / 2 < axis.top
        safe = fall <= _SAFE_FALL + (self._gripper.drop if threaded else 0)
        if safe and fall > _SAFE_FALL:
            lowest.x, lowest.y = landing_place(self.stacks, axis, lowest, self._rig, self.pose)
            self._falling = lowest.number, self.time + seconds_to_rest(fall)
        elif not safe:
            self.report("drop", f"disc {lowest.number} fell {fall:.0f} mm onto {axis.name}")
            lowest.x, lowest.y = axis.at(self.stacks.surface(axis) + lowest.thickness / 2)
        if stack and stack[-1].number < lowest.number:
            self.report("illegal", f"disc {lowest.number} was put on disc {stack[-1].number}")
        for disc in load.discs:
            disc.x, disc.y, disc.bottom = lowest.x, lowest.y, self.stacks.surface(axis)
            stack.append(disc)
        self.handlings.append(Handling(self.time, "placed", lowest.number, axis.name))
        if axis.name != load.source:
            self.moves += 1
        if safe:
            self.position_before_lift = self.position
