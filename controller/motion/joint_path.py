"""Turns a straight line into timed joint targets, for every machine that is driven by joint."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import ceil, dist, hypot, radians, sqrt
from operator import sub
from typing import NamedTuple

from controller.geometry import Point
from controller.kinematics import Angles, kinematics_of
from controller.kinematics.inverse import InverseKinematics
from controller.kinematics.limits import limits_of
from controller.motion.profile import Profile
from controller.motion.steps import Line
from controller.rig.arm import ParallelArm, SerialArm

FRAME = 0.02  # a hobby servo takes one pulse in this time
_FRAMES_PER_TARGET = 2

_FIRST_CELLS, _MOST_CELLS = 12, 768
_SMOOTH = 0.3  # degrees: the most that a joint's step may change from one cell to the next
_ROUNDING = 1e-6


class Rate(NamedTuple):
    speed: float
    acceleration: float


class Target(NamedTuple):
    """Says where the joints and jaws are to be after moving evenly for some frames."""

    frames: int
    angles: Angles
    opening: float


def frames_for(seconds: float) -> int:
    return ceil(seconds / FRAME - _ROUNDING)


def slices(
    profile: Profile, frames: int = _FRAMES_PER_TARGET, backwards: bool = False
) -> list[tuple[int, float]]:
    """Return the frames and share of the path for each target, slowed to end on a whole frame."""
    total = frames_for(profile.seconds)
    ends = [*range(frames, total, frames), total]
    times = [profile.seconds * end / total for end in ends[:-1]]
    if backwards:
        behind = profile.shares([profile.seconds - time for time in reversed(times)])
        shares = [1 - share for share in behind][::-1]
    else:
        shares = list(profile.shares(times))
    return list(zip(map(sub, ends, [0, *ends]), [*shares, 1.0], strict=True))


class JointPaths:
    """Samples a line in equal cells, and times it within each joint's speed and acceleration."""

    def __init__(
        self, arm: ParallelArm | SerialArm, jaws: Rate | None, tolerance: float, frames: int
    ) -> None:
        """Keep the tip within `tolerance` of its line between targets that are `frames` apart."""
        names = kinematics_of(arm).joints
        joints = [getattr(arm.joints, name) for name in names]
        self.limits = limits_of(arm, names)
        self.rates = [Rate(joint.speed, joint.acceleration) for joint in joints]
        self._solve = InverseKinematics(arm).solve
        self._jaws = jaws
        self._tolerance = tolerance
        self._hand = hypot(arm.hand, arm.drop)
        self._frames = frames
        self._grid = lru_cache(maxsize=64)(self._sample)  # A line is tried, and soon after timed.
        self.profile = lru_cache(maxsize=256)(self._time)  # It is timed, and later sent.

    def grid(self, line: Line) -> list[tuple[float, ...]] | None:
        """Return each joint's angles at even steps along the line, or None if out of reach."""
        if line.start <= line.end:
            return self._grid(line.start, line.end)
        tracks = self._grid(line.end, line.start)
        return tracks and [track[::-1] for track in tracks]

    def _sample(self, start: Point, end: Point) -> list[tuple[float, ...]] | None:
        cells = _FIRST_CELLS
        while cells <= _MOST_CELLS:
            if (poses := self._poses(start, end, _nodes(cells))) is None:
                return None
            tracks = list(zip(*poses, strict=True))
            bend = max(max(_bends(track)) for track in tracks)
            if bend <= _SMOOTH:
                spare = self._spare(poses, tracks)
                if 0 <= spare + _ROUNDING < bend and cells < _MOST_CELLS // 8:
                    # A joint could pass its limit between two of these points, so look closer.
                    closer = self._poses(start, end, _nodes(cells * 8))
                    spare = self._spare(closer, list(zip(*closer, strict=True))) if closer else -1
                return tracks if spare >= -_ROUNDING else None
            cells *= 2
        return None

    def _time(self, line: Line) -> Profile | None:
        if (tracks := self.grid(line)) is None:
            return None
        cells = len(tracks[0]) - 1
        # By cell: the most that each joint turns, and that its turning changes, per unit of path.
        joints = []
        for track, rate in zip(tracks, self.rates, strict=True):
            inner = _bends(track)
            bends = list(
                map(max, [2 * inner[0] - inner[1], *inner], [*inner, 2 * inner[-1] - inner[-2]])
            )
            slopes = [
                (abs(b - a) + bend / 2) * cells + _ROUNDING
                for a, b, bend in zip(track, track[1:], bends, strict=False)
            ]
            joints.append((rate, slopes, [bend * cells * cells + _ROUNDING for bend in bends]))
        if self._jaws and (change := abs(line.end_opening - line.start_opening)):
            joints.append((self._jaws, [change] * cells, [_ROUNDING] * cells))
        return Profile(*self._cell_limits(line, joints))

    def targets(self, line: Line) -> list[Target]:
        timed = min(line, line.reversed())
        profile = self.profile(timed)
        assert profile, "only checked lines are sent"
        cuts = slices(profile, self._frames, backwards=timed != line)
        poses = self._poses(line.start, line.end, [share for _, share in cuts])
        assert poses, "the grid found the whole line within reach"
        opening, change = line.start_opening, line.end_opening - line.start_opening
        return [
            Target(frames, angles, opening + change * share)
            for (frames, share), angles in zip(cuts, poses, strict=True)
        ]

    def _cell_limits(
        self, line: Line, joints: list[tuple[Rate, list[float], list[float]]]
    ) -> tuple[list[float], list[float]]:
        """Return the top speed and the top acceleration along the path in each cell."""
        # Between targets the joints move evenly, so the tip bows out by up to curvature * step²/8.
        lever = max(hypot(*line.start), hypot(*line.end), dist(line.start, line.end)) + self._hand
        bow = sqrt(8 * self._tolerance / (radians(1) * lever)) / (FRAME * self._frames)
        tops = [[bow / sqrt(sum(bends)) for bends in zip(*(j[2] for j in joints), strict=True)]]
        for (speed, acceleration), slopes, bends in joints:
            tops.append([speed / slope for slope in slopes])
            # Following the path's curve may use up half of a joint's acceleration.
            tops.append([sqrt(acceleration / 2 / bend) for bend in bends])
        speeds = list(map(min, *tops))
        cells = len(speeds)
        hardest = min(rate.acceleration / min(slopes) for rate, slopes, _ in joints)
        squared = [
            min(speed * speed, 2 * hardest * min(cell + 1, cells - cell) / cells)
            for cell, speed in enumerate(speeds)
        ]
        spare = [
            [
                (rate.acceleration - bend * square) / slope
                for slope, bend, square in zip(slopes, bends, squared, strict=True)
            ]
            for rate, slopes, bends in joints
        ]
        return speeds, list(map(min, *spare))

    def _poses(self, start: Point, end: Point, shares: Iterable[float]) -> list[Angles] | None:
        (x, y, z), (dx, dy, dz) = start, map(sub, end, start)
        poses = []
        for share in shares:
            if (angles := self._solve((x + dx * share, y + dy * share, z + dz * share))) is None:
                return None
            poses.append(angles)
        return poses

    def _spare(self, poses: list[Angles], tracks: list[tuple[float, ...]]) -> float:
        """Return the least room that any limit has, in degrees."""
        series: list[Sequence[float]] = list(tracks)
        series += [list(map(limit.value, poses)) for limit in self.limits[len(tracks) :]]
        return min(
            min(min(values) - limit.low, limit.high - max(values))
            for limit, values in zip(self.limits, series, strict=True)
        )


def _nodes(cells: int) -> list[float]:
    return [node / cells for node in range(cells + 1)]


def _bends(track: Sequence[float]) -> list[float]:
    """Return how much a joint's step changes from each cell to the next."""
    return [abs(b - a) for a, b in pairwise(map(sub, track[1:], track))]
