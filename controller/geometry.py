"""Defines points and poses, and the plain geometry that every layer shares."""

from math import ceil, cos, dist, hypot, radians, sin
from typing import NamedTuple

XY = tuple[float, float]  # a point or a vector, seen from above


def rotated(x: float, y: float, angle: float) -> XY:
    """Return a vector turned anticlockwise by an angle in degrees."""
    along, across = cos(radians(angle)), sin(radians(angle))
    return x * along - y * across, x * across + y * along


def spaced(low: float, high: float, widest: float) -> list[float]:
    """Return both ends and evenly spaced values between, at most `widest` apart."""
    steps = max(1, ceil((high - low) / widest))
    return [low + (high - low) * step / steps for step in range(steps + 1)]


def distance_to_segment(point: XY, start: XY, end: XY) -> float:
    """Return the distance to the nearest point of a segment, seen from above."""
    (x, y), (start_x, start_y), (end_x, end_y) = point, start, end
    share = _nearest_share(point, start, end)
    return hypot(start_x + (end_x - start_x) * share - x, start_y + (end_y - start_y) * share - y)


def _nearest_share(point: "XY | Point", start: "XY | Point", end: "XY | Point") -> float:
    """Return how far along a segment its nearest point lies, from 0 to 1, by the cosine rule."""
    if (length := dist(start, end)) < 1e-9:
        return 0.0
    share = 0.5 + (dist(point, start) ** 2 - dist(point, end) ** 2) / (2 * length * length)
    return min(1.0, max(0.0, share))


class Point(NamedTuple):
    x: float
    y: float
    z: float

    @property
    def xy(self) -> XY:
        return self[:2]

    def towards(self, other: "Point", share: float) -> "Point":
        x, y, z = self
        return Point(
            x + (other.x - x) * share, y + (other.y - y) * share, z + (other.z - z) * share
        )

    def nearest_on(self, start: "Point", end: "Point") -> "Point":
        return start.towards(end, _nearest_share(self, start, end))

    def away_from(self, start: "Point", end: "Point") -> float:
        """Return the distance to the nearest point of a segment."""
        return dist(self, self.nearest_on(start, end))

    def __str__(self) -> str:
        return f"x {self.x:z.1f}, y {self.y:z.1f}, z {self.z:z.1f}"


class Pose(NamedTuple):
    """Gives the tool's tip, the way that it faces, and how far it is from upright."""

    x: float
    y: float
    z: float
    heading: float = 0.0
    tilt: float = 0.0

    @property
    def tip(self) -> Point:
        return Point(self.x, self.y, self.z)

    def towards(self, other: "Pose", share: float) -> "Pose":
        return Pose(*[a + (b - a) * share for a, b in zip(self, other, strict=True)])

    def to_tool_frame(self, x: float, y: float) -> XY:
        """Return how far ahead of the tip, and to its left, a place on the board is."""
        return rotated(x - self.x, y - self.y, -self.heading)

    def from_tool_frame(self, ahead: float, left: float) -> XY:
        """Return the place on the board that is this far ahead of the tip, and to its left."""
        x, y = rotated(ahead, left, self.heading)
        return self.x + x, self.y + y
