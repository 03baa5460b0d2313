"""Tells the planner and the check what an arm with a turning base can do."""

from collections.abc import Sequence
from functools import lru_cache
from math import atan2, cos, degrees, hypot, inf, radians, sin, sqrt, tau

from controller.geometry import Point
from controller.kinematics import kinematics_of
from controller.kinematics.inverse import InverseKinematics
from controller.motion.clearance import MovingShape
from controller.motion.joint_path import FRAME, JointPaths, Rate, Target, frames_for, slices
from controller.motion.mechanism import Excess, PositionError
from controller.motion.profile import Profile, rest_to_rest
from controller.motion.steps import Line, Open, Step, Wait
from controller.rig import Rig
from controller.rig.arm import ArmMachine
from controller.rig.gripper import Jaws
from controller.text import decimal

TARGET_SECONDS = 0.04  # the least time between two joint targets, unless a link is slower
BOW = 0.15  # how far the tip may bow out between two joint targets

# The planner and the driver each have a mechanism, and time the same lines.
_paths_of = lru_cache(maxsize=4)(JointPaths)


class ArmMechanism:
    """Answers for an arm's reach, timing and accuracy from its links and its joints' limits.

    It also turns lines and jaw motions into the timed targets that an arm's driver sends.
    """

    park_key = "machine.park"
    blocks: tuple[MovingShape, ...] = ()
    homes_across = False
    table: float | None = 0.0
    overhead = 4 * FRAME  # a frame is lost each time that the queue is left to empty

    def __init__(
        self, rig: Rig, machine: ArmMachine, target_seconds: float = TARGET_SECONDS
    ) -> None:
        arm = machine.kinematics
        self.kinematics, self.inverse = kinematics_of(arm), InverseKinematics(arm)
        names = self.kinematics.joints
        gripper = rig.gripper
        self._jaws = (
            Rate(gripper.speed, gripper.acceleration) if isinstance(gripper, Jaws) else None
        )
        hand = hypot(arm.hand, arm.drop)
        self._frames = frames_for(target_seconds)
        self._paths = _paths_of(arm, self._jaws, BOW, self._frames)
        self._limits, self._rates = self._paths.limits, self._paths.rates
        self._length = abs(arm.shoulder_offset) + arm.upper_arm + arm.forearm + hand
        self.parked_angles = self.kinematics.parked(machine.park)
        self.park = self.kinematics.forward(self.parked_angles).tip
        pose = zip(names, self.parked_angles, strict=True)
        self.precondition: str | None = None
        self.homed_by_hand = False
        if machine.jumps:
            self.precondition = (
                "The servos will jump to the parked pose: "
                f"{', '.join(f'{name} {angle:zg}°' for name, angle in pose)}.\n"
                "Is the arm in that pose, holding nothing, and free to move?"
            )
        self._resolutions, self._error_cause = (
            list(map(machine.resolution, names)),
            machine.error_cause,
        )
        rounding = sum(resolution.step for resolution in self._resolutions) / 2
        self.path_error = BOW + radians(rounding) * self._length
        self.start_up = machine.start_up
        self._line_seconds = lru_cache(maxsize=20_000)(self._time_line)
        self._solve = lru_cache(maxsize=20_000)(self.inverse.solve)

    def describe(self, point: Point) -> str:
        return str(point)

    def heading(self, x: float, y: float) -> float:
        return degrees(atan2(y, x))

    def tip_for(self, x: float, y: float, offset: tuple[float, float]) -> tuple[float, float]:
        ahead, left = offset
        if not ahead and not left:
            return x, y
        # The tool's frame turns with the base, so the offset itself decides the turn.
        out = sqrt(max(0.0, x * x + y * y - left * left))
        turn = atan2(y, x) + atan2(left, out)
        return (out + ahead) * cos(turn), (out + ahead) * sin(turn)

    def excess(self, point: Point) -> Excess | None:
        if (angles := self.inverse.solve(point)) is None:
            over = self.inverse.overstretch(point)
            limit = "the arm's full stretch" if over > 0 else "the nearest that the arm can fold"
            return Excess(limit, "machine.kinematics", abs(over))
        for bound in self._limits:
            if (amount := bound.excess(angles)) > 1e-6:
                return Excess(bound.name, bound.key, amount)
        return None

    def shortfall(self, point: Point) -> float:
        base = self._limits[0]
        heading = self.heading(point.x, point.y)
        turn = radians(min(max(heading, base.low), base.high))
        radius = hypot(point.x, point.y)
        past = turn - radians(heading)
        sideways, radius = radius * sin(past), radius * cos(past)
        ring = 0.0
        while ring < 4 * (self._length + hypot(*point)):
            for spoke in range(36):
                out = radius + ring * cos(tau * spoke / 36)
                z = point.z + ring * sin(tau * spoke / 36)
                if out > 0 and not self.excess(Point(out * cos(turn), out * sin(turn), z)):
                    return hypot(sideways, ring)
            ring += max(0.1, ring * 0.03)
        return ring

    def position_error(self, point: Point) -> PositionError:
        angles = self.inverse.solve(point) or self.parked_angles
        tip = self.kinematics.forward(angles).tip
        nudged = [
            self.kinematics.forward((*angles[:i], angles[i] + turn, *angles[i + 1 :]))
            for i, (_, turn) in enumerate(self._resolutions)
        ]
        return PositionError(
            max(hypot(pose.x - tip.x, pose.y - tip.y) for pose in nudged),
            max(abs(pose.z - tip.z) for pose in nudged),
            self._error_cause,
        )

    def reaches(self, line: Line) -> bool:
        return self._paths.grid(line) is not None

    def seconds(self, step: Step) -> float:
        if isinstance(step, Line):
            # A line takes as long in either direction.
            return self._line_seconds(min(step, step.reversed()))
        if isinstance(step, Open):
            assert self._jaws
            return frames_for(rest_to_rest(abs(step.end - step.start), *self._jaws)) * FRAME
        return frames_for(step.seconds) * FRAME if isinstance(step, Wait) else 0.0

    def rough_seconds(self, start: Point, end: Point) -> float:
        first, last = self._solve(start), self._solve(end)
        if first is None or last is None:
            return inf
        return max(
            rest_to_rest(abs(b - a), *rate)
            for a, b, rate in zip(first, last, self._rates, strict=True)
        )

    def targets(self, line: Line) -> list[Target]:
        return self._paths.targets(line)

    def openings(self, step: Open) -> list[tuple[int, float]]:
        """Return the frames and the opening for each target on the jaws' way."""
        assert self._jaws
        if not (change := step.end - step.start):
            return []
        profile = Profile([self._jaws.speed / abs(change)], [self._jaws.acceleration / abs(change)])
        cuts = slices(profile, self._frames)
        return [(frames, step.start + change * share) for frames, share in cuts]

    def describe_placement(self, feet: Sequence[Point]) -> str:
        height = min(foot.z for foot in feet)
        nearest = min(hypot(foot.x, foot.y) for foot in feet)
        level = "above the table" if height >= 0 else "below the arm's foot"
        return (
            f"its top {decimal(abs(height), 1)} mm {level} and its nearest peg "
            f"{nearest:.0f} mm from the base's axis"
        )

    def _time_line(self, line: Line) -> float:
        profile = self._paths.profile(line)
        return frames_for(profile.seconds) * FRAME if profile else inf
