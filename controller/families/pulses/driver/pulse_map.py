"""Joint angles and a jaw opening become one pulse for each servo."""

from dataclasses import dataclass

from controller.families.pulses.calibration import Calibration, calibration_of
from controller.families.pulses.settings import PulseArm
from controller.kinematics import Angles, kinematics_of
from controller.rig import Rig
from controller.rig.gripper import Jaws, left_on


def gripping_outputs(rig: Rig) -> list[str]:
    """Return the names of the outputs that are on only while the gripper holds a disc."""
    return sorted(set(left_on(rig.gripper.grip)) - set(left_on(rig.gripper.release)))


@dataclass(frozen=True, slots=True)
class Channel:
    """Holds one servo's scale and limits. Pulses are counted in the machine's own steps."""

    plug: int  # its pin or its channel
    zero: float
    per_unit: float
    low: int
    high: int

    def pulse(self, value: float) -> int:
        return round(self.zero + self.per_unit * value)


class PulseMap:
    """Channels are the joints in order, then the jaws and the roll servo, if there are any."""

    def __init__(self, rig: Rig, machine: PulseArm) -> None:
        servos, self._step_us = machine.servos, machine.pulse_step_us
        self.channels: list[Channel] = []
        self.rest_opening = 0.0
        for name in kinematics_of(machine.kinematics).joints:
            servo, joint = getattr(servos, name), getattr(machine.kinematics.joints, name)
            self._add(servo.plug, calibration_of(servo), joint.min, joint.max)
        if servos.jaws and isinstance(rig.gripper, Jaws):
            opening = rig.gripper.opening
            self._add(servos.jaws.plug, calibration_of(servos.jaws), opening.min, opening.max)
            self.rest_opening = opening.max
        if servos.roll:
            self._add(servos.roll.plug, Calibration(servos.roll.pulse_us, 0), 0, 0)

    def of(self, angles: Angles, opening: float) -> list[int]:
        return list(map(Channel.pulse, self.channels, (*angles, opening, 0)))

    def values(self, pulses: list[int]) -> tuple[Angles, float | None]:
        """Return the joint angles and the jaws' opening that these pulses stand for."""
        values = tuple(
            (pulse - channel.zero) / channel.per_unit
            for channel, pulse in zip(self.channels, pulses, strict=True)
            if channel.per_unit
        )
        return (values[:-1], values[-1]) if self.rest_opening else (values, None)

    def _add(self, plug: int, calibration: Calibration, *ends: float) -> None:
        zero, per_unit = (microseconds / self._step_us for microseconds in calibration)
        low, high = sorted(round(zero + per_unit * value) for value in ends)
        self.channels.append(Channel(plug, zero, per_unit, low, high))
