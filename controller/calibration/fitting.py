"""Fits a servo arm's links, servos and pegs to the touches, and says how far to trust that."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from math import hypot, inf, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import approx_fprime, least_squares

from controller.calibration.arm_model import ANYWHERE, ArmModel, spreads_of
from controller.calibration.stops import End
from controller.calibration.touches import Touch, tip_over
from controller.geometry import Point
from controller.kinematics import Angles, kinematics_of
from controller.kinematics.limits import Limit, limits_of
from controller.motion.planner import Planner
from controller.rig import Rig
from controller.rig.arm import ArmMachine, SerialArm

Array = NDArray[np.float64]

# A sound touch is this far out less than once in 300, in squared standard deviations.
_SUSPECT = 14.0
_SURE, _LIKELY = 3.5, 2.5  # standard deviations: at a peg, and on one side of a limit
_NEARBY = 30.0  # the way that the tool goes from a peg, in millimetres
_MOST_DISTORTION = 7.0  # over that way, beyond which the touches have not determined the arm


class ArmFit:
    """Fits by least squares, starting from the rig, which also counts as a rough measurement.

    Each unknown is counted in its own spread. The lengths that it reports are millimetres.
    """

    def __init__(self, rig: Rig, touches: Sequence[Touch]) -> None:
        self._planner, self._touches = Planner.for_rig(rig, 1), touches
        self._spreads = spreads_of(rig, touches)
        start = np.zeros(len(self._spreads))
        result = least_squares(self._residuals, start, method="lm", x_scale="jac", max_nfev=3000)
        self._x, self._fun, self._jacobian = result.x, result.fun, result.jac
        self._covariance = np.linalg.inv(result.jac.T @ result.jac)
        self.model = self._model(result.x)
        self._rows = len(self.model.misses(touches[0]))
        self._freedom = self._rows * len(touches) - list(self._spreads.values()).count(ANYWHERE)
        self.suspects = self._suspects()
        # The arm is steered and saved as fitted without a suspect mark or peg. If the owner stands
        # by that peg, it really is bent or short, and so is put where it was touched.
        self._sound: ArmFit = self
        worst = next(iter(self.suspects), None)
        if worst and (rest := [t for t in touches if t.subject != worst.subject]):
            self._sound = ArmFit(rig, rest)._sound
        model, sound = self._sound.model, self._sound._touches
        self.readings = model.readings(touches, as_touched={t.peg for t in {*touches} - {*sound}})
        self.left_over = {touch: hypot(*self.model.misses(touch)[:3]) for touch in touches}

    def _suspects(self) -> dict[Touch, float]:
        """Return the touches without which the rest agree far better, with how far off each is."""
        found = []
        for index, touch in enumerate(self._touches):
            rows = slice(index * self._rows, (index + 1) * self._rows)
            own, left = self._jacobian[rows], self._fun[rows]
            # The fit bends towards each touch, so this is its miss in a fit to the others alone.
            miss = np.linalg.pinv(np.eye(self._rows) - own @ self._covariance @ own.T, 1e-4) @ left
            gain = float(left @ miss)
            if gain > _SUSPECT * self._scatter(gain, self._rows) ** 2:
                found.append((gain, touch, float(np.linalg.norm(miss)) * self.model.noise))
        return {touch: off for _, touch, off in sorted(found, key=lambda each: -each[0])}

    @cached_property
    def doubt(self) -> float:
        """Return how far the tool may be from each touched peg, from its foot to just above it."""
        rig, model = self._planner.rig, self.model
        tower = sum(map(rig.discs.thickness_of, range(1, len(rig.discs.diameters) + 1)))
        ups = 0.0, max(rig.board.peg_height, tower) + self._planner.margin

        def at(peg: str, up: float) -> float:
            if not (pulses := self._pulses_for(model.on_peg(peg, up))):
                return 0.0  # The check says that it is out of reach.
            return self._bound(lambda m: np.subtract(m.disc_at(pulses)[0], m.on_peg(peg, up)))

        pegs = {touch.peg for touch in self._touches if touch.peg}
        bounds = (self._scatter() * at(peg, up) for peg in pegs for up in ups)
        return max([0.0, *bounds, *self.suspects.values()])

    @cached_property
    def determined(self) -> bool:
        """Return whether a short move from each peg is sure to be roughly right."""
        model, touched, found = self.model, {touch.peg for touch in self._touches}, []

        def between(start: list[float], end: list[float]) -> float:
            return self._bound(lambda m: np.array(m.move_between(start, end)))

        for name, peg in self._planner.rig.pegs.items():
            x, y, z = foot = (
                model.on_peg(name, 0) if name in touched else Point(peg.x, peg.y, peg.z)
            )
            near = _NEARBY
            ends = Point(x - near, y, z), Point(x, y + near, z), Point(x, y, z + near)
            if start := self._pulses_for(foot):
                found += [between(start, end) for end in map(self._pulses_for, ends) if end]
        return max(found, default=inf) <= _MOST_DISTORTION

    def suits_parking(self, angles: Angles) -> bool:
        """A hand that points down can rise little, so it must park just clear of the pegs."""
        model, planner = self._sound.model, self._planner
        pegs = {touch.peg for touch in self._sound._touches if touch.peg}
        if not (pegs and isinstance(planner.rig.machine_as(ArmMachine).kinematics, SerialArm)):
            return True
        height = planner.rig.board.peg_height + planner.margin
        lift = max(model.on_peg(peg, height).z for peg in pegs)
        return 0 <= lift - model.disc_at(model.pulses_at(angles))[0].z <= planner.tool.height(1)

    def ends(self, seen_us: Sequence[float]) -> list[End]:
        """Say what is known of each end of each limit, given more poses that were seen free."""
        arm, count = (
            self._planner.rig.machine_as(ArmMachine).kinematics,
            len(self._touches[0].pulses_us),
        )
        poses = [touch.pulses_us for touch in self._touches]
        poses += zip(*(seen_us[joint::count] for joint in range(count)), strict=False)
        return [
            self._sound._end(limit, way, bound, poses)
            for limit in limits_of(arm, kinematics_of(arm).joints)
            for way, bound in ((-1, limit.low), (1, limit.high))
            if abs(bound) < inf
        ]

    def _end(self, limit: Limit, way: int, bound: float, poses: Sequence[Sequence[float]]) -> End:
        def along(model: ArmModel, pulses_us: Sequence[float]) -> float:
            return way * limit.value(model.angles(pulses_us))

        nearest = max(poses, key=partial(along, self.model))
        unfitted, weights = self._model(np.zeros_like(self._x)), np.array(limit.weights)
        angles = unfitted.angles(nearest)
        onwards = weights * (bound - limit.value(angles)) / (weights @ weights)
        at_limit = unfitted.pulses_at((angles + onwards).tolist())
        doubt = self._bound(lambda model: np.array([along(model, at_limit)]), _LIKELY)
        return End(limit, way, along(self.model, nearest), doubt, along(self.model, at_limit))

    def _pulses_for(self, underside: Point) -> list[float] | None:
        return self.model.pulses_for(tip_over(self._planner, underside))

    def _bound(self, error: Callable[[ArmModel], Array], deviations: float = _SURE) -> float:
        """Return the length that an error is all but sure to stay within."""
        slopes = np.atleast_2d(approx_fprime(self._x, lambda x: error(self._model(x))))
        return deviations * sqrt(max(np.linalg.eigvalsh(slopes @ self._covariance @ slopes.T)))

    def _scatter(self, gain: float = 0.0, rows: int = 0) -> float:
        """Return how many times rougher than expected the touches are, leaving some rows out."""
        return sqrt(max(1.0, (self._fun @ self._fun - gain) / max(1, self._freedom - rows)))

    def _model(self, x: Array) -> ArmModel:
        errors = zip(self._spreads.items(), x.tolist(), strict=True)
        return ArmModel(self._planner, {name: spread * count for (name, spread), count in errors})

    def _residuals(self, x: Array) -> Array:
        model = self._model(x)
        misses = [miss / model.noise for touch in self._touches for miss in model.misses(touch)]
        return np.concatenate([misses, x])
