"""Turns a calibration's readings into changes to the rig. Nothing here does any I/O."""

from collections.abc import Callable, Mapping
from itertools import product
from math import ceil, dist, floor
from typing import cast

from controller.calibration.saved_readings import Reading
from controller.families.pulses.calibration import Calibration
from controller.families.pulses.settings import PulseArm
from controller.geometry import Point
from controller.kinematics import Angles, kinematics_of
from controller.kinematics.limits import Limit, limits_of
from controller.rig import Rig
from controller.rig.arm import Links
from controller.rig.gripper import Jaws
from controller.rig.layout import peg_axes_of, swap_if_flat
from controller.rigfile.writing import KeyPath, Value, peg_changes

Readings = Mapping[str, Reading]
Changes = dict[KeyPath, Value | None]

_RAW_RANGE_US = (500.0, 2500.0)
_ROUNDING_US = 3  # a limit that is written to a tenth of a degree must stay within the range
_OFF_THE_STOP = 1.0  # degrees
_MOST_PARK_DEGREES = 90
_UPRIGHT = 0.3  # a peg's top this near to where it would be anyway is left out


def peg_reading(peg: str, end: str) -> str:
    # A name has no comma, so no peg's readings can be mistaken for another's.
    return f"peg,{peg},{end}"


def set_changes(rig: Rig, readings: Readings) -> Changes:
    changes: Changes = {}
    for name, numbers in readings.items():
        kind, *path = name.split(".")
        if kind == "set" and path != ["spacing"]:
            is_list = len(numbers) > 1 or path[-1] == "diameters"
            changes[tuple(path)] = list(numbers) if is_list else numbers[0]
    for peg in rig.pegs:
        if foot := readings.get(f"moved,{peg}"):
            changes |= peg_changes(rig, peg, foot)
    count = len(readings.get("set.discs.diameters", rig.discs.diameters))
    if (rig.game.discs or 0) > count:
        changes["game", "discs"] = count
    return changes


def raw_range_us(machine: PulseArm) -> tuple[float, float]:
    """Return how far a servo may be jogged: as far as servos go, and as its board allows."""
    low, high = machine.pulse_range_us
    return max(_RAW_RANGE_US[0], low + _ROUNDING_US), min(_RAW_RANGE_US[1], high - _ROUNDING_US)


def machine_changes(rig: Rig, readings: Readings) -> Changes:
    changes: Changes = {}
    for axis in "xyz":
        if ends := readings.get(f"workspace.{axis}"):
            changes["machine", "workspace", axis] = list(ends)
    machine = rig.machine
    if isinstance(machine, PulseArm):
        for link in Links.model_fields:
            if length := readings.get(f"link.{link}"):
                changes["machine", "kinematics", link] = length[0]
        for joint in kinematics_of(machine.kinematics).joints:
            changes |= _joint_changes(machine, joint, readings)
        changes |= park_changes(machine, changes)
        if points := _points(readings, "jaws"):
            changes["machine", "servos", "jaws", "calibration"] = _as_calibration("opening", points)
            shut, wide = sorted(opening for opening, _ in points)
            changes["gripper", "opening", "max"] = wide
            if isinstance(rig.gripper, Jaws) and shut != rig.gripper.opening.min:
                changes["gripper", "opening", "min"] = shut
        if roll := readings.get("servo.roll"):
            changes["machine", "servos", "roll", "pulse_us"] = roll[0]
    return changes


def path_of(limit: Limit) -> KeyPath:
    return tuple(int(part) if part.isdigit() else part for part in limit.key.split("."))


def has_stops(readings: Readings, limit: Limit) -> bool:
    """Return whether this is a joint's own limit, and the owner has just found both its ends."""
    joint = limit.key.rpartition(".")[2]
    return all(f"servo.{joint}.{end}" in readings for end in ("stop", "other stop"))


def pegs_changes(rig: Rig, readings: Readings) -> Changes:
    changes: Changes = {}
    for peg in rig.pegs:
        if ends := peg_ends(rig, peg, readings):
            foot, top = ends
            changes |= peg_changes(
                rig, peg, swap_if_flat(rig, foot), top and swap_if_flat(rig, top)
            )
    return changes


def peg_ends(rig: Rig, peg: str, readings: Readings) -> tuple[Point, Point | None] | None:
    """Return a peg's foot and top, from readings of the underside of disc 1 centred on it."""
    if not (at_foot := readings.get(peg_reading(peg, "foot"))):
        return None
    low, thickness = Point(*at_foot), rig.discs.thickness_of(1)
    if not (at_top := readings.get(peg_reading(peg, "top"))):
        peg_axis = peg_axes_of(rig)[peg]._replace(foot=low)
        return Point(*peg_axis.at(low.z - thickness / 2), low.z), None
    high = Point(*at_top)
    half = thickness / 2 / (high.z - low.z)
    foot = low.towards(high, -half)._replace(z=low.z)
    top = low.towards(high, 1 + half)._replace(z=high.z + thickness)
    plain = dist(top, foot._replace(z=foot.z + rig.board.peg_height)) < _UPRIGHT
    return foot, None if plain and not rig.pegs[peg].top else top


def _points(readings: Readings, servo: str) -> list[Reading] | None:
    points = [readings.get(f"servo.{servo}.{which}") for which in ("first", "second")]
    return [point for point in points if point] if all(points) else None


def _as_calibration(measure: str, points: list[Reading]) -> Value:
    return [{measure: value, "pulse_us": pulse} for value, pulse in points]


def _joint_changes(machine: PulseArm, name: str, readings: Readings) -> Changes:
    points = _points(readings, name)
    stops = [
        stop[0] for end in ("stop", "other stop") if (stop := readings.get(f"servo.{name}.{end}"))
    ]
    if not points and len(stops) < 2:
        return {}
    changes: Changes = {}
    if points:
        changes["machine", "servos", name, "calibration"] = _as_calibration("angle", points)
    else:
        points = [[p.angle, p.pulse_us] for p in getattr(machine.servos, name).calibration]
    if points[0][0] == points[1][0] or points[0][1] == points[1][1]:
        return changes  # The rig's own rules say what is wrong with that.
    line = Calibration.through(*points)
    joint = getattr(machine.kinematics.joints, name)
    if len(stops) == 2:
        low, high = sorted(map(line.value, stops))
        low, high = low + _OFF_THE_STOP, high - _OFF_THE_STOP
    else:  # The rig's limits stand, as far as this servo can be told to go.
        low, high = sorted(map(line.value, raw_range_us(machine)))
        low, high = max(low, joint.min), min(high, joint.max)
    if name == "base":
        low, high = max(low, -180), min(high, 180)
    for end, value in (("min", round(low, 1)), ("max", round(high, 1))):
        changes["machine", "kinematics", "joints", name, end] = value
    return changes


def park_changes(
    machine: PulseArm, changes: Changes, suits: Callable[[Angles], bool] = lambda _: True
) -> Changes:
    """Move the parked pose by as few whole degrees as bring it within the new limits.

    If it has to move, the new pose must also suit the caller.
    """
    kinematics, park = kinematics_of(machine.kinematics), machine.park
    limits = [
        limit._replace(
            low=cast(float, changes.get((*path_of(limit), "min"), limit.low)),
            high=cast(float, changes.get((*path_of(limit), "max"), limit.high)),
        )
        for limit in limits_of(machine.kinematics, kinematics.joints)
    ]
    base = min(max(park.base, ceil(limits[0].low)), floor(limits[0].high))
    for far in range(_MOST_PARK_DEGREES):
        for up, way in product(range(-far, far + 1), (1, -1)):
            elbow = park.elbow + way * (far - abs(up))
            pose = park.model_copy(
                update={"base": base, "shoulder": park.shoulder + up, "elbow": elbow}
            )
            angles = kinematics.parked(pose)
            if all(limit.excess(angles) <= 1e-9 for limit in limits) and (not far or suits(angles)):
                return {("machine", "park", n): a for n, a in pose if a != getattr(park, n)}
    return {}  # The rig's own rules say that no pose fits.
