"""Keeps what the host has told the mock servo board about its pins."""

from collections.abc import Sequence
from operator import contains
from typing import NamedTuple

from controller.machines.sketch.mock import pca9685

MAX_CHANNELS, MAX_OUTPUTS = 6, 4
DURATIONS = range(1, 60_001)
MIN_PULSE, MAX_PULSE = 4000, 26_000


class RefusedError(Exception):
    """Carries the protocol's name for the error."""


class Model(NamedTuple):
    """Describes a kind of board."""

    pins: range
    i2c: tuple[int, ...]  # SDA and SCL, unless they have pins to themselves


UNO = Model(range(2, 20), (18, 19))


class OutputPin(NamedTuple):
    pin: int
    active_level: bool


class Gate(NamedTuple):
    pin: int
    frames: int


class Pins:
    """Gives each pin one use, and refuses a configuration that the sketch would refuse."""

    def __init__(self, model: Model, chip: pca9685.Pca9685 | None) -> None:
        self._model, self._chip = model, chip
        self.khz = 0  # of the PCA9685's oscillator, if the servos are on one
        self.found: list[int] = []
        self.servos: list[int] = []
        self.outputs: list[OutputPin] = []
        self.sensor: int | None = None
        self.gate: Gate | None = None
        self.levels: dict[int, bool] = {}
        self._limits: list[range] = []
        self._in_use: set[int] = set()

    def add_pca9685(self, address: int, khz: int) -> None:
        in_range = address in pca9685.ADDRESSES and khz in pca9685.OSCILLATORS
        _require(in_range, not (self.khz or self.servos), self._in_use.isdisjoint(self._model.i2c))
        if self.reach_chip().address != address:
            raise RefusedError("absent")
        self._in_use.update(self._model.i2c)
        self.khz = khz

    def reach_chip(self) -> pca9685.Pca9685:
        if not self._chip or self._chip.trouble:
            raise RefusedError(self._chip.trouble if self._chip else "absent")
        return self._chip

    def add_servo(self, pin: int, low: int, high: int) -> None:
        in_range = MIN_PULSE <= low <= high <= MAX_PULSE
        room = len(self.servos) < MAX_CHANNELS
        if self.khz:
            _require(pin in pca9685.CHANNELS and in_range, room, free=pin not in self.servos)
            self.found.append(round(self.reach_chip().pulses_us.get(pin, 0) * 10))
        else:
            self._claim(pin, in_range=in_range, room=room)
        self.servos.append(pin)
        self._limits.append(range(low, high + 1))

    def add_output(self, pin: int, active_level: int) -> None:
        self._claim(pin, in_range=active_level <= 1, room=len(self.outputs) < MAX_OUTPUTS)
        self.outputs.append(OutputPin(pin, bool(active_level)))
        self.set_level(pin, not active_level)

    def add_sensor(self, pin: int, pull_up: int) -> None:
        self._claim(pin, in_range=pull_up <= 1, room=self.sensor is None)
        self.sensor = pin

    def add_gate(self, pin: int, frames: int) -> None:
        self._claim(pin, in_range=frames in DURATIONS, room=self.gate is None)
        self.gate = Gate(pin, frames)
        self.set_level(pin, False)

    def check_limits(self, pulses: Sequence[int]) -> None:
        if not all(map(contains, self._limits, pulses)):
            raise RefusedError("limit")

    def set_level(self, pin: int, level: bool) -> None:
        # A new dict, because the wiring may keep the ones that it was given.
        self.levels = {**self.levels, pin: level}

    def _claim(self, pin: int, *, in_range: bool, room: bool) -> None:
        _require(pin in self._model.pins and in_range, room, free=pin not in self._in_use)
        self._in_use.add(pin)


def _require(in_range: bool, room: bool, free: bool) -> None:
    for error, holds in (("range", in_range), ("excess", room), ("pin", free)):
        if not holds:
            raise RefusedError(error)
