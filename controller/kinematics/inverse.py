"""Finds the joint angles for a place of the tool. No mock may use it, or errors would cancel."""

from math import acos, atan2, degrees, hypot

from controller.geometry import Point, rotated
from controller.kinematics.forward import Angles
from controller.rig.arm import ParallelArm, SerialArm

# Joint speeds grow without bound as the arm straightens, folds, or nears its own axis.
_SPARE_STRETCH = 0.5
_LEAST_RADIUS = 10.0


class InverseKinematics:
    """Solves the triangle of upper arm and forearm, with the tool upright."""

    def __init__(self, arm: ParallelArm | SerialArm) -> None:
        self._wrist_pitch = arm.pitch if isinstance(arm, SerialArm) else None
        self._upper, self._fore = arm.upper_arm, arm.forearm
        out, up = rotated(arm.hand, -arm.drop, self._wrist_pitch or 0)
        # With the hand's length taken off, the two links reach for the tip from this point.
        self._out, self._up = arm.shoulder_offset + out, arm.height + up
        self._shortest = abs(self._upper - self._fore) + _SPARE_STRETCH
        self._longest = self._upper + self._fore - _SPARE_STRETCH

    def solve(self, tip: tuple[float, float, float]) -> Angles | None:
        """Return the elbow-up angles, whatever the joint limits, or None if there are none."""
        x, y, z = tip
        radius = hypot(x, y)
        out, up = radius - self._out, z - self._up
        span = hypot(out, up)
        if not self._shortest <= span <= self._longest or radius < _LEAST_RADIUS:
            return None
        # Measured from straight up, so that a wrist behind the shoulder doesn't wrap round.
        bearing = 90 - degrees(atan2(out, up))
        surplus = self._upper * self._upper - self._fore * self._fore
        base = degrees(atan2(y, x))
        upper = bearing + degrees(acos((span + surplus / span) / (2 * self._upper)))
        fore = bearing - degrees(acos((span - surplus / span) / (2 * self._fore)))
        if self._wrist_pitch is None:
            return base, upper, fore
        return base, upper, fore - upper, self._wrist_pitch - fore

    def overstretch(self, tip: Point) -> float:
        """Return how much too far the tip is for the links or, if negative, too near."""
        span = hypot(hypot(tip.x, tip.y) - self._out, tip.z - self._up)
        return span - min(max(span, self._shortest), self._longest)
