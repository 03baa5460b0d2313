"""The mock of the sketch turns bytes into answers and pin states, as firmware_protocol.md says.

It has no clock of its own. The caller says what time it is, and that never goes backwards.
"""

import math

from controller.families.pulses.mock.arm import ServoArm
from controller.machines.sketch.mock.commands import (
    IDENTITY,
    IMMEDIATE,
    LARGEST_NUMBER,
    Firmware,
    Wiring,
)
from controller.machines.sketch.mock.lines import LineReader, seal
from controller.machines.sketch.mock.pca9685 import Pca9685
from controller.machines.sketch.mock.pins import UNO, Model
from controller.machines.sketch.settings import PINS, ServoMachine
from controller.rig import Rig
from controller.simulator.world import World

BOOTLOADER_DELAY = 1.5

_DAMAGED = seal(b"! damaged")


class ServoBoard:
    """Reads lines and answers them. It starts as if booted long ago, and never spoken to."""

    resets_when_opened = True

    def __init__(self, wiring: Wiring, model: Model = UNO, chip: Pca9685 | None = None) -> None:
        self._wiring, self._model, self._chip = wiring, model, chip
        self._firmware = Firmware(wiring, model, chip)
        self._reader = LineReader()
        self._boots_at = math.inf
        self._ran_until = -math.inf
        self._sent = b""
        self._last_number = 0
        self._last_body = self._last_answer = b""

    def reset(self, now: float) -> None:
        """Stop the pulses, float the pins and stay deaf a while, as when the port opens."""
        self._run_until(now)
        self._firmware.switch_off(now, by_reset=True)
        self._firmware = Firmware(self._wiring, self._model, self._chip)
        self._reader = LineReader()
        self._boots_at = now + BOOTLOADER_DELAY

    def upset_pca9685(self, fault: str | None, now: float) -> None:
        """Make it "absent" or "stuck" until this is called with None, or have it "restarted"."""
        assert self._chip
        self._run_until(now)
        if fault:
            self._firmware.lose_chip(fault, now)
        if fault != "restarted":
            self._chip.trouble = fault

    def receive(self, data: bytes, now: float) -> None:
        self._run_until(now)
        if self._boots_at == math.inf:
            for body in self._reader.feed(data, now):
                self._sent += _DAMAGED if body is None else self._answer(body, now)

    def advance(self, now: float) -> bytes:
        """Run up to `now`, and return the bytes sent since the last call."""
        if now != self._ran_until:
            self._run_until(now)
        sent, self._sent = self._sent, b""
        return sent

    def next_output_at(self) -> float:
        """Return when it will next speak unprompted, or infinity. Answers are ready at once."""
        drains_at = self._firmware.drains_at()
        if self._boots_at == self._reader.gives_up_at == math.inf:
            return drains_at
        complains_at = self._reader.gives_up_at if self._reader.will_complain else math.inf
        return min(self._boots_at, complains_at, drains_at)

    def _run_until(self, now: float) -> None:
        self._ran_until = now
        if self._boots_at <= now:
            self._boots_at = math.inf
            self._sent += seal(f"! boot {IDENTITY}".encode())
        if self._reader.gives_up_at <= now:
            self._play_until(self._reader.gives_up_at)
            if self._reader.will_complain:
                self._sent += _DAMAGED
            self._reader.give_up()
        self._play_until(now)

    def _play_until(self, time: float) -> None:
        finished = self._firmware.advance(time)
        if finished is not None:
            self._sent += seal(b"! done item=%d" % finished)

    def _answer(self, body: bytes, now: float) -> bytes:
        digits, _, rest = body.partition(b" ")
        if not digits.isdigit() or len(digits) > 5 or (number := int(digits)) > LARGEST_NUMBER:
            return _DAMAGED
        command = rest.partition(b" ")[0]
        arguments = rest[len(command) :]
        self._firmware.heard_host()
        if not self._firmware.greeted and command not in (b"HELLO", b"STATUS"):
            return seal(b"%d err rebooted" % number)
        if number == (self._last_number + 1) & LARGEST_NUMBER or command in IMMEDIATE:
            answer = self._firmware.run(number, command, arguments, now)
            self._last_number, self._last_body = number, body
            self._last_answer = seal(f"{number} {answer}".encode())
        elif body != self._last_body:
            return seal(b"%d err sequence" % number)
        return self._last_answer


class ArmOnBoard(ServoBoard):
    """Wires the mock board to the arm that a rig describes. It has any pin that a rig can name."""

    def __init__(self, rig: Rig, world: World) -> None:
        machine = rig.machine_as(ServoMachine)
        self._arm = ServoArm(rig, world, power_pin=machine.power_pin)
        chip = Pca9685(machine.pca9685.address) if machine.pca9685 else None
        super().__init__(self._arm, Model(PINS, ()), chip)

    def park_by_hand(self, now: float) -> None:
        self.advance(now)
        if self._chip and not (self._firmware.pulsing or self._arm.looks_parked):
            self.upset_pca9685("restarted", now)  # The person cuts its power, to free the arm.
        self._arm.park_by_hand()
