"""The mock arm turns the pulses on a board's pins into a pose in the world."""

from collections.abc import Mapping
from functools import lru_cache
from math import ceil, dist, hypot, inf

from controller.families.pulses.calibration import calibration_of
from controller.families.pulses.settings import PulseArm
from controller.kinematics import Angles, kinematics_of
from controller.kinematics.limits import limits_of
from controller.rig import Rig
from controller.rig.gripper import left_on
from controller.simulator.world import World

_STRAIGHT_ENOUGH = 3.0  # degrees of any joint, over which the tip's arc is taken for a line
_BY_EYE = 1.0  # degrees
_END_STOP = 0.5  # degrees beyond a limit


class ServoArm:
    """Follows its pulses at once, and works the gripper and the sensor as the rig wires them."""

    def __init__(
        self, rig: Rig, world: World, resting: Angles | None = None, power_pin: int | None = None
    ) -> None:
        """The arm lies limp in the `resting` pose, which is its parked one unless given."""
        machine = rig.machine_as(PulseArm)
        self._world, self._power_pin = world, power_pin
        self._kinematics = kinematics_of(machine.kinematics)
        self._pose_at = lru_cache(maxsize=8192)(self._kinematics.forward)  # Most targets recur.
        self._limits = limits_of(machine.kinematics, self._kinematics.joints)
        servos = [getattr(machine.servos, name) for name in self._kinematics.joints]
        self._joints = [(i, s.plug, *calibration_of(s)) for i, s in enumerate(servos)]
        jaws = machine.servos.jaws
        self._jaws = (jaws.plug, calibration_of(jaws)) if jaws else None
        self._sensor = machine.sensor
        outputs = (machine.outputs[name] for name in ([] if jaws else left_on(rig.gripper.grip)))
        self._holding_levels = [(output.plug, output.active == "high") for output in outputs]
        self._parked, self._limp = self._kinematics.parked(machine.park), True
        self.angles = resting or self._parked
        self._spare = -1.0  # degrees that the joints can turn before one could meet its end stop
        world.put_tool(self._kinematics.forward(self.angles))

    def drive(
        self, time: float, pulses_us: Mapping[int, float], levels: Mapping[int, bool]
    ) -> None:
        if self._power_pin and not levels.get(self._power_pin):
            pulses_us = {}
        self._limp = not pulses_us
        if pulses_us:
            self._follow(time, pulses_us)
        else:
            self._world.go_limp(time)
        if self._holding_levels:
            self._world.energise(
                time, all(levels.get(pin) == on for pin, on in self._holding_levels)
            )

    @property
    def looks_parked(self) -> bool:
        return dist(self.angles, self._parked) < _BY_EYE

    def park_by_hand(self) -> None:
        if self._limp:
            self.angles, self._spare = self._parked, -1.0
            self._world.put_tool(self._kinematics.forward(self.angles))

    def sense(self, pin: int) -> bool:
        sensor = self._sensor
        if not sensor or pin != sensor.plug:
            return True
        return (self._world.holding is not None) == (sensor.holding == "high")

    def _follow(self, time: float, pulses_us: Mapping[int, float]) -> None:
        """A servo goes to its pulse from wherever it is, however far that may be."""
        start = self.angles
        self.angles = end = tuple(
            [
                (pulses_us[pin] - zero_us) / us_per_degree if pin in pulses_us else start[joint]
                for joint, pin, zero_us, us_per_degree in self._joints
            ]
        )
        opening = None
        if self._jaws and self._jaws[0] in pulses_us:
            opening = self._jaws[1].value(pulses_us[self._jaws[0]])
        if (turned := dist(start, end)) > _STRAIGHT_ENOUGH:
            self._swing(time, start, end, opening)
        self._world.move(time, self._pose_at(end), opening)
        self._spare -= turned
        if self._spare < 0:
            self._feel_end_stops()

    def _swing(self, time: float, start: Angles, end: Angles, opening: float | None) -> None:
        """Move the world along the arc between two poses, to just short of its end."""
        changes = [b - a for a, b in zip(start, end, strict=True)]
        pieces = ceil(max(map(abs, changes)) / _STRAIGHT_ENOUGH)
        was = self._world.opening
        for piece in range(1, pieces):
            share = piece / pieces
            angles = tuple(a + change * share for a, change in zip(start, changes, strict=True))
            partly = None if opening is None else was + (opening - was) * share
            self._world.move(time, self._kinematics.forward(angles), partly)

    def _feel_end_stops(self) -> None:
        """Report any limit that the arm is past, and note how far it is from the nearest."""
        self._spare = inf
        for limit in self._limits:
            if (spare := _END_STOP - limit.excess(self.angles)) < 0:
                self._world.report("machine", f"the arm was driven past {limit.name}")
            self._spare = min(self._spare, spare / hypot(*limit.weights))
