"""Declares the settings of a servo arm on a board that runs our sketch."""

import re
from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, Field, ValidatorFunctionWrapHandler, WrapValidator

from controller.families.pulses import settings as pulses
from controller.rig.arm import Resolution
from controller.rig.fields import WHOLE, Section, as_number

SOFT_START = 6.0  # seconds that a gated servo supply takes to come up
PINS = range(2, 70)  # as on a Mega. Each board says which of them it has.
UNO_A0 = 14
_LAST_ANALOG = 5  # that every board names alike
_ADDRESSES = range(0x40, 0x80)
_ALL_CALL = 0x70


class DigitalPin(int):
    """This pin was written as D2 or the like, which isn't its number on every board."""


class AnalogPin(int):
    """This pin was written as one of A0 to A5. Its value is its number on an Uno."""


def _pin(value: object, as_int: ValidatorFunctionWrapHandler) -> int:
    """Accept a pin by its number, or as it is printed on the board."""
    kind: type[int] = int
    match pulses.split_pin(str(value)):
        case "A", number if number <= _LAST_ANALOG:
            value, kind = UNO_A0 + number, AnalogPin
        case prefix, number if prefix not in ("A", ""):
            value, kind = number, DigitalPin if prefix == "D" else int
    pin = as_number(value)
    if pin not in PINS:
        why = "isn't a pin that the sketch drives"
        if pin in (0, 1):
            why = "carries the serial link on many boards"
        raise ValueError(
            f"which {why}. Use {PINS[0]} to {PINS[-1]}, or A0 to A5. A Mega's A6 is 60."
        )
    return kind(as_int(pin))


def _address(value: object) -> object:
    is_hex = isinstance(value, str) and re.fullmatch(r"0[xX][0-9a-fA-F]{1,2}", value)
    address = int(str(value), 16) if is_hex else as_number(value)
    if address == _ALL_CALL:
        raise ValueError("which every PCA9685 answers to. Use its own, usually 0x40.")
    if address not in _ADDRESSES:
        raise ValueError(
            "which no PCA9685 has. Write 0x40, or up to 0x7F if its address pads are soldered."
        )
    return address


Pin = Annotated[int, WrapValidator(_pin)]


class Pca9685(Section):
    """This chip pulses the servos, and the board talks to it over I2C."""

    address: Annotated[int, BeforeValidator(_address)]
    oscillator_mhz: Annotated[float, Field(ge=20, le=30)] = 25

    @property
    def khz(self) -> int:
        return round(self.oscillator_mhz * 1000)

    @property
    def step_us(self) -> float:
        """It counts 4096 of these in a frame, as nearly as its whole divider allows."""
        return (self.khz * 10 + 1024) // 2048 * 1000 / self.khz


class OnPin(pulses.Plugged):
    plug_key: ClassVar[str] = "pin"

    pin: Pin


class OnPinOrChannel(pulses.Plugged):
    """A rule sees to it that a servo has just the one of these that suits the machine."""

    pin: Pin | None = None
    channel: Annotated[int, Field(ge=0, le=15), WHOLE] | None = None

    @property
    def plug_key(self) -> str:
        return "pin" if self.channel is None else "channel"


class WiredJoint(pulses.JointServo, OnPinOrChannel): ...


class WiredJaws(pulses.JawServo, OnPinOrChannel): ...


class WiredFixed(pulses.FixedServo, OnPinOrChannel): ...


class OutputOnPin(pulses.Output, OnPin): ...


class SensorOnPin(pulses.Sensor, OnPin):
    """The pin is pulled up."""


class WiredServos(pulses.Servos):
    base: WiredJoint
    shoulder: WiredJoint
    elbow: WiredJoint
    wrist: WiredJoint | None = None
    roll: WiredFixed | None = None
    jaws: WiredJaws | None = None


class ServoMachine(pulses.PulseArm):
    plug_key: ClassVar[str] = "pin"
    pulse_step_us: ClassVar[float] = 0.1

    driver: Literal["servo"]
    pca9685: Pca9685 | None = None  # Without one, the servos are on the board's own pins.
    servos: WiredServos
    outputs: Annotated[dict[str, OutputOnPin], Field(max_length=4)] = Field(default_factory=dict)
    sensor: SensorOnPin | None = None
    power_pin: Pin | None = None  # gates the servos' supply, as on a Braccio shield

    @property
    def servo_key(self) -> str:
        return "channel" if self.pca9685 else "pin"

    def other_plugs(self) -> dict[str, int]:
        return {"power_pin": self.power_pin} if self.power_pin else {}

    def describe_plug(self, plug: int) -> str:
        return f"A{plug - UNO_A0} ({plug} on an Uno)" if isinstance(plug, AnalogPin) else str(plug)

    def as_sent(self, pulse_us: float) -> float:
        asked, chip = super().as_sent(pulse_us), self.pca9685
        return int(asked / chip.step_us + 0.5) * chip.step_us if chip else asked

    def resolution(self, joint: str) -> Resolution:
        step, error = super().resolution(joint)
        if self.pca9685:
            step *= self.pca9685.step_us / self.pulse_step_us + 1  # A pulse is rounded twice.
        return Resolution(step, error)

    @property
    def start_up(self) -> float:
        return pulses.ARRIVAL + (SOFT_START if self.power_pin else 0)
