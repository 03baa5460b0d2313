"""Declares the settings that every arm with pulse-driven hobby servos has."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from controller.rig.arm import ArmMachine, Resolution
from controller.rig.fields import Angle, LengthOrZero, RefusedValue, Section

MIN_PULSE_US, MAX_PULSE_US = 400, 2600
ARRIVAL = 0.5  # seconds for the servos to reach their first pulse
_SERVO_DEGREE_US = 10.3  # a hobby servo turns 180 degrees in about 1,850 microseconds


Pulse = Annotated[float, Field(ge=MIN_PULSE_US, le=MAX_PULSE_US)]


def split_pin(name: str) -> tuple[str, int] | None:
    """Return the letters and the number of a pin's name as boards print it, such as D9 or GP2."""
    found = re.fullmatch(r"(A|D|GP|GPIO|IO|)([0-9]{1,3})", name.upper())
    return (found[1], int(found[2])) if found else None


class AngleAtPulse(Section):
    angle: Angle
    pulse_us: Pulse


class OpeningAtPulse(Section):
    opening: LengthOrZero
    pulse_us: Pulse


class Plugged(Section):
    """This part is wired to a board. Its plug is the pin, channel or input that it goes to."""

    if TYPE_CHECKING:  # Each kind has this as a class variable, or as a property.

        @property
        def plug_key(self) -> str: ...

    @property
    def plug(self) -> int:
        plug: int | None = getattr(self, self.plug_key)
        if plug is None:
            raise RefusedValue(self.plug_key)
        return plug


class JointServo(Plugged):
    calibration: tuple[AngleAtPulse, AngleAtPulse]


class JawServo(Plugged):
    calibration: tuple[OpeningAtPulse, OpeningAtPulse]


class FixedServo(Plugged):
    pulse_us: Pulse


class Servos(Section):
    base: JointServo
    shoulder: JointServo
    elbow: JointServo
    wrist: JointServo | None = None
    roll: FixedServo | None = None
    jaws: JawServo | None = None


class Output(Plugged):
    active: Literal["high", "low"] = "high"


class Sensor(Plugged):
    """Describes a switch that tells whether the gripper holds something."""

    holding: Literal["high", "low"] = "low"


class PulseArm(ArmMachine):
    """Holds the servos, outputs and sensor of an arm, whichever board sends its pulses."""

    sets_opening: ClassVar[bool] = True
    jumps: ClassVar[bool] = True
    error_cause: ClassVar[str] = "one degree of a servo"
    plug_key: ClassVar[str]  # the key that says where an output is wired, and usually a servo
    pulse_step_us: ClassVar[float]
    range_advice: ClassVar[str] = ""  # how to widen `pulse_range_us`, if that can be done

    servos: Servos
    outputs: Mapping[str, Output] = Field(default_factory=dict)
    sensor: Sensor | None = None

    @property
    def servo_key(self) -> str:
        """This key says where a servo is wired."""
        return self.plug_key

    @property
    def pulse_range_us(self) -> tuple[float, float]:
        """These are the shortest and longest pulse that the board will send."""
        return MIN_PULSE_US, MAX_PULSE_US

    def other_plugs(self) -> dict[str, int]:
        """Return the plugs that keys of this board's own take up, by key."""
        return {}

    def describe_plug(self, plug: int) -> str:
        return str(plug)

    def as_sent(self, pulse_us: float) -> float:
        """Return the pulse that a servo really gets when this one is asked for."""
        return round(pulse_us / self.pulse_step_us) * self.pulse_step_us

    def resolution(self, joint: str) -> Resolution:
        a, b = getattr(self.servos, joint).calibration
        degrees_per_us = abs((b.angle - a.angle) / (b.pulse_us - a.pulse_us))
        return Resolution(self.pulse_step_us * degrees_per_us, _SERVO_DEGREE_US * degrees_per_us)

    @property
    def start_up(self) -> float:
        return ARRIVAL
