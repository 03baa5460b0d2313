"""Sets the limits of a fitted arm whose end stops weren't found.

A touch shows that the arm can go that far. Beyond the touches, a limit is only an angle, and the
fit may have that angle some degrees out.
"""

from collections.abc import Iterable
from math import inf
from typing import TYPE_CHECKING, NamedTuple, cast

from controller.calibration.readings import (
    Changes,
    Readings,
    has_stops,
    park_changes,
    path_of,
    raw_range_us,
)
from controller.calibration.touches import SEEN_FREE
from controller.checking.report import Problem
from controller.families.pulses.calibration import Calibration
from controller.families.pulses.settings import PulseArm
from controller.kinematics import kinematics_of
from controller.kinematics.limits import Limit
from controller.rig import Rig
from controller.rigfile.writing import KeyPath

if TYPE_CHECKING:
    from controller.calibration.fitting import ArmFit

_PAST_A_TOUCH = 1.5  # degrees, since a game lifts a disc a little higher than any touch
_PARKED_INSIDE = 4.0  # degrees, since a touch may have been made against the stop
_OUT_OF_PLAY = 30.0  # degrees from every touch and from the parked pose


class End(NamedTuple):
    """Says what a fit knows of one end of a limit. Each angle is the fitted arm's, times `way`."""

    limit: Limit
    way: int  # 1 for its max, and -1 for its min
    touched: float  # the furthest that the owner has seen it go
    doubt: float  # how far out an angle may be there
    as_before: float  # where the pulses are that the limit stood for before the fit

    @property
    def stated(self) -> float:
        return self.limit.high if self.way > 0 else -self.limit.low

    @property
    def path(self) -> KeyPath:
        return *path_of(self.limit), "max" if self.way > 0 else "min"


def passes_a_limit(problems: Iterable[Problem]) -> bool:
    keys = "machine.kinematics.joints.", "machine.kinematics.coupled."
    return any(problem.key.startswith(keys) for problem in problems)


def limit_changes(
    rig: Rig, fit: "ArmFit", taken: Readings, changes: Changes, narrow: bool
) -> Changes:
    """Widen the limits that a touch has passed and, with `narrow`, bring in those in doubt."""
    machine = rig.machine_as(PulseArm)
    limits: Changes = {}
    for_parking: Changes = {}
    for end in fit.ends(taken.get(SEEN_FREE, ())):
        if has_stops(taken, end.limit):
            continue
        safe = _surely_free(rig, end, taken) if narrow else end.stated
        furthest = max(safe, end.touched + _PAST_A_TOUCH)
        if end.touched > end.stated:
            furthest = min(furthest, _servo_range(machine, end, changes))
        else:
            furthest = min(furthest, end.stated)
        if furthest != end.stated:
            limits[end.path] = round(end.way * furthest, 1)
        if safe < end.stated:
            for_parking[end.path] = end.way * min(furthest, max(safe, end.touched - _PARKED_INSIDE))
    if for_parking:
        within = changes | limits | for_parking
        # This replaces any move that the parked pose made for the wider limits.
        limits |= {
            ("machine", "park", n): a for n, a in machine.park if ("machine", "park", n) in changes
        }
        limits |= (
            park_changes(machine, within, fit.suits_parking)
            or park_changes(machine, within)
            or park_changes(machine, changes | limits)
        )
    return limits


def _surely_free(rig: Rig, end: End, taken: Readings) -> float:
    machine, joint = rig.machine_as(PulseArm), end.path[-2]
    safe = end.stated - end.doubt
    parked = end.way * end.limit.value(kinematics_of(machine.kinematics).parked(machine.park))
    if safe > max(end.touched, parked) + _OUT_OF_PLAY:
        safe = end.stated  # Otherwise each calibration would take more off it, for nothing.
    # An earlier calibration may have found the stop, which is still at the same pulse.
    if not rig.example and f"servo.{joint}.first" not in taken:
        return min(safe, end.as_before)
    return safe


def _servo_range(machine: PulseArm, end: End, changes: Changes) -> float:
    """Return how far this way the joint's servo can be sent."""
    if not (points := changes.get(("machine", "servos", end.path[-2], "calibration"))):
        return inf
    line = Calibration.through(*(list(p.values()) for p in cast(list[dict[str, float]], points)))
    return max(end.way * line.value(pulse) for pulse in raw_range_us(machine))
