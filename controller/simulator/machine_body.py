"""Finds where an arm's base and links, or a gantry's head and beam, hit something on the table."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from math import dist, hypot, inf, radians, sqrt
from typing import NamedTuple

from controller.geometry import XY, Pose, rotated
from controller.rig import Rig
from controller.rig.arm import ArmMachine, SerialArm
from controller.rig.gantry import Gantry
from controller.rig.layout import border_of, peg_axes_of, top_of_set
from controller.simulator.grasp import LEAST_STEP, TOUCH
from controller.simulator.solids import Box
from controller.simulator.stacks import Stacks

_NEAR = 2.0  # nearer than this to where discs may be, it matters where they are
_PEG_SLICE = 5.0  # of a leaning peg's height, which is taken to be upright
_ROOMY = 8.0  # an arm that is this far from the whole set needs no closer look
_MOST_LEVERAGE = 10.0


class Post(NamedTuple):
    """An upright cylinder that goes on downwards without end."""

    name: str
    x: float
    y: float
    radius: float
    top: float

    def distance(self, x: float, y: float, z: float) -> float:
        return hypot(max(0.0, hypot(x - self.x, y - self.y) - self.radius), max(0.0, z - self.top))


Reading = tuple[float, str, str]  # a gap, the part, and what it is near
Gauge = Callable[[Post], Iterator[tuple[float, str]]]  # yields each part's gap and name


class MachineBody(ABC):
    """Follows the tool, and measures the body again whenever it could have closed its least gap."""

    def __init__(self, rig: Rig) -> None:
        self.free_travel = self._per_degree = 0.0
        self._top = top_of_set(rig)
        self._bounds = []  # round each peg and all that could be on it
        for name, axis in peg_axes_of(rig).items():
            radius = (rig.discs.diameters[-1] + rig.discs.hole) / 2
            radius += axis.lean * (self._top - axis.foot.z)
            self._bounds.append(Post(name, *axis.foot.xy, radius, self._top))

    def follow(self, start: Pose, end: Pose, length: float, stacks: Stacks) -> str | None:
        """Return what collided, if anything did, as the tip went this far between two poses."""
        # The wrist moves further than the tip while the hand tilts.
        length += abs(end.tilt - start.tilt) * self._per_degree
        covered, hit = 0.0, None
        while covered + self.free_travel < length:
            covered += self.free_travel
            pose = start.towards(end, covered / length)
            (gap, part, obstacle), leverage = self._measure(pose, stacks)
            if gap < -TOUCH:
                hit = hit or f"{part} hit {obstacle}"
            self.free_travel = max(gap / leverage, LEAST_STEP)
        self.free_travel -= length - covered
        return hit

    @abstractmethod
    def _measure(self, pose: Pose, stacks: Stacks) -> tuple[Reading, float]:
        """Return the least gap, and how much faster than the tip the body may be moving."""

    def _read_stacks(self, gauge: Gauge, stacks: Stacks) -> Iterator[Reading]:
        for bound in self._bounds:
            gap, part = min(gauge(bound), default=(inf, ""))
            # A disc may be set down here before the next reading, so that one is never far off.
            yield max(gap, _NEAR), part, bound.name
            for post in _posts_at(bound.name, stacks) if gap < _NEAR else ():
                yield from ((gap, part, post.name) for gap, part in gauge(post))


class _Gantry(MachineBody):
    def __init__(self, rig: Rig, machine: Gantry) -> None:
        super().__init__(rig)
        self._blocks = machine.body.blocks()

    def _measure(self, pose: Pose, stacks: Stacks) -> tuple[Reading, float]:
        boxes, readings, board = [], [], stacks.outline
        for name, block in self._blocks.items():
            bottom = pose.z + (block.above or 0.0) if block.z is None else block.z
            xs = [pose.x + end for end in block.x or (-inf, inf)]
            ys = [pose.y + end for end in block.y or (-inf, inf)]
            boxes.append(box := Box(f"the {name}", bottom, inf, *xs, *ys))
            apart = board.left - xs[1], xs[0] - board.right, board.near - ys[1], ys[0] - board.far
            readings.append((max(bottom - stacks.floor, *apart), box.name, "the board"))

        def gauge(post: Post) -> Iterator[tuple[float, str]]:
            for box in boxes:
                yield max(box.bottom - post.top, box.beside(post.x, post.y, post.radius)), box.name

        return min(*readings, *self._read_stacks(gauge, stacks)), 1.0


class _Arm(MachineBody):
    """Takes the elbow to be up, since the table is told only where the tool is."""

    def __init__(self, rig: Rig, machine: ArmMachine) -> None:
        super().__init__(rig)
        self._arm, self._sizes = machine.kinematics, machine.body
        self._pitch = self._arm.pitch if isinstance(self._arm, SerialArm) else 0.0
        self._boards = [
            Post("the board", *axis.foot.xy, border_of(rig), axis.foot.z)
            for axis in peg_axes_of(rig).values()
        ]
        self._nearest = min(hypot(p.x, p.y) - p.radius for p in (*self._boards, *self._bounds))
        self._per_degree = radians(hypot(self._arm.hand, self._arm.drop))

    def _measure(self, pose: Pose, stacks: Stacks) -> tuple[Reading, float]:
        (shoulder, elbow, wrist), leverage = self._pivots(pose)
        sizes, facing = self._sizes, rotated(1, 0, pose.heading)
        links = [
            (name, partial(_gap_along, start, end, facing, radius))
            for name, start, end, radius in (
                ("the forearm", wrist, elbow, sizes.forearm_radius),
                ("the upper arm", elbow, shoulder, sizes.upper_arm_radius),
            )
            if radius
        ]
        roughly = min((gap_to(self._distance_to_set) for _, gap_to in links), default=inf)
        if roughly > _ROOMY and self._nearest > (sizes.base_radius or 0.0):
            return (roughly, "", ""), leverage

        def gauge(post: Post) -> Iterator[tuple[float, str]]:
            yield from ((gap_to(post.distance), name) for name, gap_to in links)
            if sizes.base_radius and post not in self._boards:
                yield hypot(post.x, post.y) - post.radius - sizes.base_radius, "the base"

        readings = [(gap, part, post.name) for post in self._boards for gap, part in gauge(post)]
        return min(*readings, *self._read_stacks(gauge, stacks)), leverage

    def _distance_to_set(self, x: float, y: float, z: float) -> float:
        inside, above = self._nearest - hypot(x, y), z - self._top
        return hypot(inside if inside > 0 else 0.0, above if above > 0 else 0.0)

    def _pivots(self, pose: Pose) -> tuple[tuple[XY, XY, XY], float]:
        """Return how far out and how high each pivot is, and how fast the elbow may move."""
        arm = self._arm
        hand_out, hand_up = rotated(arm.hand, -arm.drop, self._pitch + pose.tilt)
        wrist = rotated(pose.x, pose.y, -pose.heading)[0] - hand_out, pose.z - hand_up
        out, up = wrist[0] - arm.shoulder_offset, wrist[1] - arm.height
        span = hypot(out, up) or TOUCH
        # The elbow is where the circles round the shoulder and the wrist cross.
        along = (span**2 + arm.upper_arm**2 - arm.forearm**2) / (2 * span)
        across = sqrt(max(0.0, arm.upper_arm**2 - along**2))
        elbow = (
            arm.shoulder_offset + (out * along - up * across) / span,
            arm.height + (up * along + out * across) / span,
        )
        sine = max(across * span / (arm.upper_arm * arm.forearm), 1 / _MOST_LEVERAGE)
        return ((arm.shoulder_offset, arm.height), elbow, wrist), 1.25 / sine


def body_of(rig: Rig) -> MachineBody | None:
    machine = rig.machine
    if isinstance(machine, ArmMachine) and machine.body.model_fields_set:
        return _Arm(rig, machine)
    return _Gantry(rig, machine) if isinstance(machine, Gantry) and machine.body.blocks() else None


def _posts_at(peg: str, stacks: Stacks) -> Iterator[Post]:
    axis = stacks.peg_axes[peg]
    top = axis.top
    while axis.radius and top > axis.foot.z:
        yield Post(f"peg {peg}", *axis.at(top), axis.radius, top)
        top -= _PEG_SLICE if axis.lean else inf
    for disc in stacks.on[peg]:
        yield Post(f"disc {disc.number} on {peg}", disc.x, disc.y, disc.radius, disc.top)


def _gap_along(
    start: XY, end: XY, facing: XY, radius: float, distance: Callable[[float, float, float], float]
) -> float:
    """Step along a link by as much as could bring it no nearer, and return its least gap."""
    length, least, covered = dist(start, end), inf, 0.0
    while True:
        share = covered / length if covered < length else 1.0
        out, z = start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
        gap = distance(out * facing[0], out * facing[1], z) - radius
        least = min(least, gap)
        if covered >= length:
            return least
        covered += max(gap - least, least / 4, 2.0)
