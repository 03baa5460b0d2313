"""Builds the gripper from boxes and tubes, in the tool's frame, for the table to judge."""

from math import hypot
from typing import NamedTuple

from controller.rig.gripper import (
    FaceGripper,
    Fingertip,
    Fork,
    Gripper,
    Hand,
    SideFinger,
    SideJaws,
    Stylus,
    TopFinger,
    TopJaws,
)

_TALL = 2000.0


class Box(NamedTuple):
    name: str
    bottom: float
    top: float
    back: float
    front: float
    right: float
    left: float

    def beside(self, x: float, y: float, radius: float) -> float:
        """Return the sideways gap to an upright cylinder, which is negative if they overlap."""
        back, front, right, left = self.back, self.front, self.right, self.left
        ahead = back - x if back - x > x - front else x - front
        across = right - y if right - y > y - left else y - left
        if ahead > 0 and across > 0:
            return hypot(ahead, across) - radius
        return (ahead if ahead > across else across) - radius

    def passing(self, x: float, y: float, radius: float, ahead: bool) -> float:
        """Return the gap at which it would pass a cylinder, going ahead or else across."""
        low, high, at = (self.right, self.left, y) if ahead else (self.back, self.front, x)
        return (low - at if at < low else at - high) - radius

    @property
    def extent(self) -> float:
        return hypot(max(-self.back, self.front), max(-self.right, self.left))


class Tube(NamedTuple):
    name: str
    bottom: float
    top: float
    x: float
    y: float
    radius: float
    bore_radius: float

    def beside(self, x: float, y: float, radius: float) -> float:
        apart = hypot(x - self.x, y - self.y)
        return max(apart - self.radius, self.bore_radius - apart) - radius

    def passing(self, x: float, y: float, radius: float, ahead: bool) -> float:
        return abs(y - self.y if ahead else x - self.x) - self.radius - radius

    @property
    def extent(self) -> float:
        return hypot(self.x, self.y) + self.radius


Solid = Box | Tube

STYLUS = Tube("the lowered stylus", -0.5, 0.5, 0, 0, 0.5, 0)


def solids_of(gripper: Gripper, opening: float) -> list[Solid]:
    """Return the gripper's solids. Any fingers come first, left and then right."""
    if isinstance(gripper, Stylus):
        return []
    if isinstance(gripper, FaceGripper):
        name = "the magnet" if gripper.kind == "magnet" else "the cup"
        return [Tube(name, 0, _TALL, 0, 0, gripper.radius, gripper.bore / 2)]
    if isinstance(gripper, Fork):
        sides = _sides(gripper.slot, gripper.tine.thickness)
        return _prongs("a tine", sides, gripper.tine, gripper.throat, gripper.hand)
    if isinstance(gripper, SideJaws):
        sides = _sides(opening, gripper.finger.thickness, gripper.middle(opening))
        return _prongs("a jaw", sides, gripper.finger, gripper.throat, gripper.hand)
    tip, finger = gripper.fingertip, gripper.finger
    fingers = _fingers(gripper, opening, tip or finger, 0)
    if tip:
        fingers += _fingers(gripper, opening, finger, tip.length)
    palm = Tube("the palm", finger.length, _TALL, 0, 0, gripper.radius, gripper.bore / 2)
    return [*fingers, palm]


def _fingers(
    jaws: TopJaws, opening: float, size: TopFinger | Fingertip, bottom: float
) -> list[Box]:
    """Return both fingers from this height up. A hinged one rises and falls, but stays upright."""
    boxes, width = [], (-size.width / 2, size.width / 2)
    sides = _sides(opening, size.thickness, jaws.middle(opening))
    for way, side in zip((1, -1), sides, strict=True):
        name, below = "a jaw", 0.0
        if jaws.moving_jaw and way == jaws.moving_side:
            name, below = "the moving jaw", jaws.moving_jaw.below(opening, opening)
        plan = width + side if jaws.closes_along == "y" else side + width
        boxes.append(Box(name, bottom - below, jaws.finger.length, *plan))
    return boxes


def _sides(opening: float, thickness: float, middle: float = 0.0) -> list[tuple[float, float]]:
    inner, outer = opening / 2, opening / 2 + thickness
    return [(middle + inner, middle + outer), (middle - outer, middle - inner)]


def _prongs(
    name: str, sides: list[tuple[float, float]], finger: SideFinger, throat: float, hand: Hand
) -> list[Solid]:
    half = hand.width / 2
    return [
        *(Box(name, 0, finger.height, -throat, finger.overhang, *side) for side in sides),
        Box("the hand", -hand.below, _TALL, -throat - hand.length, -throat, -half, half),
    ]
