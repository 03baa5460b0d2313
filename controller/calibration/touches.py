"""A touch is the servos' pulses while disc 1 lies at a mark of the paper template, or on a peg."""

from itertools import product
from math import dist, hypot, inf
from typing import NamedTuple

from controller.calibration.readings import Readings
from controller.geometry import XY, Point
from controller.kinematics import kinematics_of
from controller.kinematics.inverse import InverseKinematics
from controller.kinematics.limits import limits_of
from controller.motion.planner import Planner
from controller.rig import Rig
from controller.rig.arm import ArmMachine

TOUCH = "touch."
SEEN_FREE = f"{TOUCH}free"  # the pulses of further poses, at which the owner saw nothing bind
_MARK, _PEG = f"{TOUCH}mark.", f"{TOUCH}peg,"
# Until the arm is fitted, a mark that seems just within reach may not be, and the reverse.
_SPARE_DEGREES, _BEYOND_DEGREES = (6.0, 3.0, 0.0, -3.0), (-6.0, -12.0)
_APART = 40.0  # A mark nearer than this to another tells little more.


class Touch(NamedTuple):
    name: str  # of its reading
    pulses_us: tuple[float, ...]  # one for each joint
    mark: Point | None = None  # on the paper, and with the height at which the disc lay
    peg: str = ""
    top: bool = False

    @property
    def subject(self) -> str:
        """Name what is taken again if this touch is wrong: its mark, or both ends of its peg."""
        return self.peg or self.name

    def __str__(self) -> str:
        if self.mark:
            return describe_mark(self.mark)
        return f"the {'tip' if self.top else 'foot'} of peg {self.peg}"


def describe_mark(mark: Point) -> str:
    return f"the mark at x {mark.x:g}, y {mark.y:g}"


def mark_touch(number: int) -> str:
    return f"{_MARK}{number}"


def peg_touch(peg: str, end: str) -> str:
    return f"{_PEG}{peg},{end}"


def touches_in(rig: Rig, readings: Readings) -> list[Touch]:
    """Return the touches that suit this rig, which may have been edited since they were taken."""
    joints = len(kinematics_of(rig.machine_as(ArmMachine).kinematics).joints)
    touches = [
        Touch(name, tuple(numbers[3:]), Point(*numbers[:3]))
        for name, numbers in readings.items()
        if name.startswith(_MARK) and len(numbers) == 3 + joints
    ]
    for peg in rig.pegs:
        for end in ("foot", "top"):
            if len(pulses := readings.get(name := peg_touch(peg, end), ())) != joints:
                break
            touches.append(Touch(name, tuple(pulses), None, peg, end == "top"))
    return touches


def has_tops(rig: Rig) -> bool:
    """Return whether the pegs are tall enough to be taught at the top as well as the foot."""
    return rig.board.peg_height > 1.5 * rig.discs.thickness_of(1)


def mark_heights(rig: Rig) -> list[float]:
    """Return how far above the paper the disc lies at each mark.

    Touches at one height can't tell how far the arm really rises. The pegs' tops give a second
    height, and where there are none, a stack of the other discs does.
    """
    stack = sum(map(rig.discs.thickness_of, range(2, len(rig.discs.diameters) + 1)))
    return [0.0] * 6 + ([] if has_tops(rig) else [stack] * 3)


def next_mark(
    planner: Planner, marks: list[XY], z: float, touched: list[XY], skipped: list[XY]
) -> Point | None:
    """Return the mark within reach that is furthest from those touched, or first a middle one."""
    arm = planner.rig.machine_as(ArmMachine).kinematics
    inverse, limits = InverseKinematics(arm), limits_of(arm, kinematics_of(arm).joints)

    def spare(mark: XY) -> float:
        tip = tip_over(planner, Point(*mark, z))
        # A little further out and higher up too, since the links may be shorter than they seem.
        beyond = Point(0, 0, 0).towards(tip, 1 + 8 / hypot(*mark))._replace(z=tip.z + 8)
        solved = [inverse.solve(point) for point in (tip, beyond)]
        return min(-limit.excess(s) if s else -inf for s in solved for limit in limits)

    free = {m: spare(m) for m in marks if m not in touched and m not in skipped}
    for spares in (_SPARE_DEGREES, _BEYOND_DEGREES):
        for apart, least in product((_APART, 0), spares):
            choices = [
                mark
                for mark, degrees in free.items()
                if degrees >= least and all(dist(mark, m) > apart for m in [*touched, *skipped])
            ]
            if choices and touched:
                return Point(*max(choices, key=lambda c: min(_unlike(c, m) for m in touched)), z)
            if choices:
                return Point(*max(choices, key=free.__getitem__), z)
    return None


def _unlike(a: XY, b: XY) -> float:
    """A new distance from the base tests every link, and a new bearing only the base's servo."""
    return hypot(dist(a, b), 3 * (hypot(*a) - hypot(*b)))


def tip_over(planner: Planner, underside: Point) -> Point:
    """Return where the tip is when it holds disc 1 with the middle of its underside here."""
    x, y = planner.mechanism.tip_for(underside.x, underside.y, planner.tool.offset(1))
    return Point(x, y, underside.z + planner.tool.height(1))
