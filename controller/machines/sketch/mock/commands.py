"""Runs each command on the mock servo board, and passes the result on to the wires."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Protocol

from controller.machines.sketch.mock.pca9685 import Pca9685
from controller.machines.sketch.mock.pins import (
    DURATIONS,
    MAX_CHANNELS,
    MAX_OUTPUTS,
    Model,
    Pins,
    RefusedError,
)
from controller.machines.sketch.mock.queue import QUEUE_SLOTS, Item, Queue

FRAME = 0.02
IDENTITY = "name=hanoi-arm protocol=1"
CAPACITIES = f"queue={QUEUE_SLOTS} channels={MAX_CHANNELS} outputs={MAX_OUTPUTS}"
LARGEST_NUMBER = 0xFFFF
IMMEDIATE = frozenset({b"HELLO", b"STATUS", b"HOLD", b"RESUME", b"ABORT"})

_ARGUMENTS = re.compile(rb"(?: [0-9]{1,5})*")
_CONFIGURATION: dict[bytes, tuple[Callable[..., None], int]] = {
    b"PCA9685": (Pins.add_pca9685, 2),
    b"SERVO": (Pins.add_servo, 3),
    b"OUTPUT": (Pins.add_output, 2),
    b"SENSOR": (Pins.add_sensor, 2),
    b"POWER": (Pins.add_gate, 2),
}


class Wiring(Protocol):
    def drive(
        self, time: float, pulses_us: Mapping[int, float], levels: Mapping[int, bool]
    ) -> None:
        """Take each pin's pulse, which changed linearly since the last call. Other pins get none.

        `levels` has the electrical level of every driven output and power pin.
        """

    def sense(self, pin: int) -> bool: ...


class Firmware:
    """Holds the board's state from one reset to the next, and runs commands on it."""

    def __init__(self, wiring: Wiring, model: Model, chip: Pca9685 | None) -> None:
        self.greeted = False
        self._wiring, self._model, self._chip = wiring, model, chip
        self._pins = Pins(model, chip)
        self._fault: str | None = None
        self._queue: Queue | None = None  # None while pulses are off
        self._gate_opens: int | None = None  # a frame
        self._read_timed = lru_cache(maxsize=8192)(self._parse_timed)  # Most targets recur.

    def advance(self, now: float) -> int | None:
        """Play up to `now`. Return the number of the item that left the queue empty, if one did."""
        queue = self._queue
        if queue is None:
            return None
        last = _frame_at(now)
        drained = None
        if self._gate_opens is not None and self._gate_opens <= last and self._pins.gate:
            drained = queue.play_through(self._gate_opens - 1)
            self._pins.set_level(self._pins.gate.pin, True)
            self._drive(self._gate_opens * FRAME)
            self._gate_opens = None
        if queue.play_through(last) is None and drained is None:
            return None
        return queue.finished

    def drains_at(self) -> float:
        frame = self._queue.drains_in_frame() if self._queue else None
        return math.inf if frame is None else frame * FRAME

    def heard_host(self) -> None:
        if self._queue:
            self._queue.heard_host()

    def run(self, number: int, command: bytes, arguments: bytes, now: float) -> str:
        """Return the answer, without its number. Each argument has a space before it."""
        fields = ""
        try:
            if self._fault and command in (*_CONFIGURATION, b"ON", b"MOVE", b"WAIT", b"SET"):
                raise RefusedError(self._fault)
            if command in (b"MOVE", b"WAIT", b"SET"):
                self._enqueue(number, command, arguments)
            elif command in IMMEDIATE:
                _parse(arguments, 0)
                fields = self._run_immediate(command)
            elif command in _CONFIGURATION:
                self._configure(command, arguments, now)
            elif command == b"ON":
                self._switch_on(number, arguments, now)
            elif command == b"OFF":
                _parse(arguments, 0)
                self.switch_off(now)
            else:
                raise RefusedError("unknown")
        except RefusedError as error:
            return f"err {error}"
        return f"ok free={QUEUE_SLOTS - len(self._queue.items if self._queue else ())}{fields}"

    @property
    def pulsing(self) -> bool:
        return self._queue is not None

    def switch_off(self, now: float, by_reset: bool = False) -> None:
        if self._queue:
            self._drive(now)
            if self._chip and self._pins.khz and not by_reset:
                self._chip.stop(self._pins.servos)
        self._pins = Pins(self._model, self._chip)
        self._queue = self._gate_opens = self._fault = None
        self._drive(now)

    def lose_chip(self, fault: str, now: float) -> None:
        """Give up the queue if the PCA9685 was playing it. The outputs stay as they are."""
        if self._queue and self._pins.khz:
            self._drive(now)
            self._queue, self._gate_opens, self._fault = None, None, fault
        if self._chip and fault == "restarted":
            self._chip.pulses_us = {}
            self._drive(now)

    def _enqueue(self, number: int, command: bytes, arguments: bytes) -> None:
        queue = self._queue
        if queue is None or queue.aborting:
            raise RefusedError("state")
        if command == b"SET":
            index, on = _parse(arguments, 2)
            if index >= len(self._pins.outputs) or on > 1:
                raise RefusedError("range")
            pin, active_level = self._pins.outputs[index]
            item = Item(number, 0, switch=(pin, active_level == bool(on)))
        else:
            frames, target = self._read_timed(command, arguments)
            item = Item(number, frames, target)
        if len(queue.items) == QUEUE_SLOTS:
            raise RefusedError("full")
        queue.append(item)

    def _parse_timed(self, command: bytes, arguments: bytes) -> tuple[int, Sequence[int] | None]:
        """Return the frames of a MOVE or a WAIT, and any target."""
        channels = len(self._pins.servos) if command == b"MOVE" else 0
        frames, *target = _parse(arguments, 1 + channels)
        if frames not in DURATIONS:
            raise RefusedError("range")
        self._pins.check_limits(target)
        return frames, target or None

    def _run_immediate(self, command: bytes) -> str:
        if command == b"HELLO":
            self.greeted = True
            pins, i2c = self._model.pins, ",".join(map(str, self._model.i2c)) or "-"
            return f" {IDENTITY} {CAPACITIES} pins={pins[0]}-{pins[-1]} a0=14 i2c={i2c} pca9685=16"
        if command == b"STATUS":
            return self._status()
        if self._queue:
            actions = {b"HOLD": Queue.brake, b"RESUME": Queue.resume, b"ABORT": Queue.abort}
            actions[command](self._queue)
        return ""

    def _status(self) -> str:
        queue, pins = self._queue, self._pins
        outputs = "".join(f"{pins.levels[pin] == active:d}" for pin, active in pins.outputs)
        fields = {
            "state": queue.state if queue else "off" if self.greeted else "new",
            "hold": (queue and queue.hold) or "none",
            "accepted": queue and queue.accepted,
            "finished": queue and queue.finished,
            "outputs": outputs or None,
            "sensor": None if pins.sensor is None else int(self._wiring.sense(pins.sensor)),
            "pulses": queue and ",".join(map(str, queue.pulses())),
        }
        if self._fault:
            fields["fault"] = self._fault
        elif pins.found and not queue:
            fields["found"] = ",".join(map(str, pins.found))
        return "".join(f" {key}={'-' if value is None else value}" for key, value in fields.items())

    def _configure(self, command: bytes, arguments: bytes, now: float) -> None:
        if self._queue:
            raise RefusedError("state")
        add, count = _CONFIGURATION[command]
        levels = self._pins.levels
        add(self._pins, *_parse(arguments, count))
        if self._pins.levels != levels:
            self._drive(now)

    def _switch_on(self, number: int, arguments: bytes, now: float) -> None:
        if self._queue or not self._pins.servos:
            raise RefusedError("state")
        pulses = _parse(arguments, len(self._pins.servos))
        self._pins.check_limits(pulses)
        if self._pins.khz:
            self._pins.reach_chip()
        self._read_timed.cache_clear()  # The channels and their limits may be new.
        first_frame, gate = _frame_at(now) + 1, self._pins.gate
        self._queue = Queue(pulses, first_frame, self._on_corner)
        self._queue.append(Item(number, gate.frames if gate else 1))
        self._gate_opens = first_frame + gate.frames if gate else None
        self._drive(now)

    def _on_corner(self, frame: int, finished: Item | None) -> None:
        if finished and finished.switch:
            self._pins.set_level(*finished.switch)
        self._drive(frame * FRAME)

    def _drive(self, time: float) -> None:
        pulses = self._queue.pulses() if self._queue else ()
        pulses_us = {}
        for channel, pulse in enumerate(pulses):
            pulses_us[self._pins.servos[channel]] = pulse / 10
        if self._chip and self._pins.khz:
            self._chip.send(dict(zip(self._pins.servos, pulses, strict=False)), self._pins.khz)
        if self._chip and (self._pins.khz or not pulses):
            pulses_us = self._chip.pulses_us
        self._wiring.drive(time, pulses_us, self._pins.levels)


def _frame_at(time: float) -> int:
    """Return the last frame to have begun. The margin keeps `frame * FRAME` from rounding down."""
    return math.floor(time / FRAME + 1e-6)


def _parse(arguments: bytes, count: int) -> Sequence[int]:
    if _ARGUMENTS.fullmatch(arguments):
        values = list(map(int, arguments.split()))
        if len(values) == count and (not values or max(values) <= LARGEST_NUMBER):
            return values
    raise RefusedError("syntax")
