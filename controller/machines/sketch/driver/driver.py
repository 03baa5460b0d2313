"""Drives a servo arm through our own firmware."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import dist

from controller.families.pulses.driver.pulse_map import PulseMap, gripping_outputs
from controller.families.pulses.settings import ARRIVAL, MAX_PULSE_US, MIN_PULSE_US
from controller.kinematics import Angles
from controller.link.driver import ResumeToken, ToolReading, Work
from controller.link.serial_link import Link
from controller.machines.sketch.driver.conversation import PATIENCE, Conversation
from controller.machines.sketch.driver.resting import Resting
from controller.machines.sketch.driver.wire import BoardStatus
from controller.machines.sketch.mechanism import sketch_mechanism
from controller.machines.sketch.settings import ServoMachine
from controller.motion.joint_path import FRAME, frames_for
from controller.motion.steps import Line, Open, SetOutput, Step, Wait
from controller.rig import Rig

_POLL = 0.33  # a third of the second of silence after which the board holds
_GLIDE = 4000  # tenths of a microsecond in a second, or about 35 degrees
_LATE = 3.0  # how long after it is due that a queue may still be running

Commands = list[tuple[str, int]]  # each with the frames that it takes


class ServoDriver:
    """Turns steps into timed items, and keeps the board's queue filled with them."""

    def __init__(self, rig: Rig, link: Link) -> None:
        self.resume_token: ResumeToken = {}
        self._machine = machine = rig.machine_as(ServoMachine)
        self._link = link
        self._conversation = Conversation(link, machine)
        self._arm = sketch_mechanism(rig, machine)
        self._pulses = PulseMap(rig, machine)
        self._parked = self._pulses.of(self._arm.parked_angles, self._pulses.rest_opening)
        self._limits = [(channel.low, channel.high) for channel in self._pulses.channels]
        extras = (name for name in ("jaws", "roll") if getattr(machine.servos, name))
        self._servos = [*self._arm.kinematics.joints, *extras]
        self._chip_step = machine.pca9685.step_us / machine.pulse_step_us if machine.pca9685 else 0
        self._angles = self._arm.parked_angles
        self._move_format = "MOVE %d" + " %d" * len(self._parked)
        self._line = lru_cache(maxsize=512)(self._spell_line)  # Most steps recur.
        self._opening = lru_cache(maxsize=512)(self._spell_opening)
        self._resting = Resting(self._arm, self._pulses, self._chip_step)
        self._jaws_shut = False
        self._found: list[int] = []  # what a PCA9685 is sending, until it has been taken over
        self._free = 0
        self._due = 0.0
        self._last_item = 0
        self._gripping = [list(machine.outputs).index(name) for name in gripping_outputs(rig)]
        self._pulsing = False  # whether the board should be, as far as this connection knows

    def connect(self) -> Work[None]:
        yield from self._conversation.greet()
        self._conversation.wiring.require_fit(self._link)

    def may_be_gripping(self) -> Work[bool]:
        status = yield from self._status()
        if status.fault and "1" in status.outputs:
            return True
        if not (pulses := (yield from self._being_sent(status))):
            return False
        if len(pulses) != len(self._parked) or self._senses_disc(status):
            return True
        if self._machine.servos.jaws:
            return self._unparked(pulses)[len(self._angles)]
        if self._gripping:
            outputs = status.outputs if status.pulses else "0" * len(self._machine.outputs)
            return any(outputs[index : index + 1] != "0" for index in self._gripping)
        return any(self._unparked(pulses))  # A fork gives no sign but its place.

    def engage(self) -> Work[ToolReading]:
        pulses = yield from self._being_sent((yield from self._status()))
        if pulses and (len(pulses) != len(self._parked) or any(self._unparked(pulses))):
            holder, remedy = "board", "press the board's reset button"
            if self._machine.pca9685:  # It outlasts a reset, and a loss of the servos' supply.
                holder, remedy = "PCA9685", "unplug the board's USB cable and any other supply"
            raise self._link.error(
                f"the {holder} is still holding the arm away from its parked pose. "
                f"Support the arm, {remedy}, park the arm by hand, and run this again."
            )
        yield from self._start(self._parked, self._limits)
        self._angles = self._arm.parked_angles
        return ToolReading(self._arm.park)

    def start_pulses(self, pulses_us: Sequence[float]) -> Work[None]:
        widest = tuple(self._in_steps((MIN_PULSE_US, MAX_PULSE_US)))
        pulses = first = self._in_steps(pulses_us)
        if self._machine.pca9685:  # It may be holding the arm anywhere, so that isn't made to jump.
            found = yield from self._being_sent((yield from self._status()))
            if len(found) == len(pulses) and widest[0] <= min(found) <= max(found) <= widest[1]:
                first = found
        yield from self._start(first, [widest] * len(pulses))
        if furthest := max(abs(a - b) for a, b in zip(first, pulses, strict=True)):
            yield from self.move_pulses(pulses_us, furthest / _GLIDE)

    def move_pulses(self, pulses_us: Sequence[float], seconds: float) -> Work[None]:
        yield from self._queue(
            _words("MOVE", frames_for(seconds), *self._in_steps(pulses_us)), seconds
        )
        yield from self._finish()

    def _in_steps(self, pulses_us: Sequence[float]) -> list[int]:
        return [round(pulse / self._machine.pulse_step_us) for pulse in pulses_us]

    def _start(self, pulses: list[int], ranges: Sequence[Sequence[int]]) -> Work[None]:
        wiring = self._conversation.wiring
        yield from self._configure(wiring.servos(self._servos, ranges) + wiring.others())
        yield from self._queue(_words("ON", *pulses), self._arm.start_up - ARRIVAL)
        self._pulsing = True
        yield from self.perform([Wait(ARRIVAL)])

    def _configure(self, commands: list[str]) -> Work[None]:
        self._pulsing, self._found = False, []
        for command in commands:
            self._free = int((yield from self._conversation.ask(command)).fields["free"])

    def _being_sent(self, status: BoardStatus) -> Work[list[int]]:
        """Return the servos' pulses, which a PCA9685 keeps up when the board has forgotten them."""
        if status.pulses or not self._machine.pca9685:
            return status.pulses
        yield from self._configure(self._conversation.wiring.servos(self._servos, self._limits))
        found = (yield from self._status()).found
        return found if any(found) else []

    def _unparked(self, pulses: list[int]) -> list[bool]:
        """Say of each servo whether it is being held away from its parked pose."""
        near = self._chip_step + 1 if self._chip_step else 0
        pairs = zip(pulses, self._parked, strict=True)
        return [pulse > 0 and abs(pulse - parked) > near for pulse, parked in pairs]

    def locate(self, resume_token: ResumeToken) -> Work[ToolReading | None]:
        status, machine = (yield from self._abort()), self._machine
        # A reset lets go of whatever is on the board's own pins, such as a magnet.
        if status.pulses or machine.outputs or machine.power_pin:
            reading = self._reading_of(status.pulses)
            self._pulsing = reading is not None
            return reading
        found = yield from self._being_sent(status)
        if found and dist(found, self._within_limits(found)) <= 2 * self._chip_step:
            self._found = found
        return self._reading_of(self._found)

    def _take_over(self) -> Work[None]:
        """Go on from the pulses that `locate` found, now that the session has believed them."""
        found = self._found
        if (yield from self._being_sent((yield from self._status()))) != found:
            raise self._link.error(
                "the PCA9685 restarted or lost its pulses, so the arm is limp. Run this again."
            )
        yield from self._start(self._within_limits(found), self._limits)

    def _within_limits(self, pulses: list[int]) -> list[int]:
        return [
            min(max(p, low), high) for p, (low, high) in zip(pulses, self._limits, strict=False)
        ]

    def perform(self, steps: Sequence[Step]) -> Work[None]:
        if self._found:
            yield from self._take_over()
        sent = False
        for step in steps:
            for command, frames in self._commands(step):
                yield from self._queue(command, frames * FRAME)
                sent = True
        if sent:
            yield from self._finish()

    def _finish(self) -> Work[None]:
        while self._conversation.done != self._last_item:
            yield from self._await_board(lambda: self._conversation.done == self._last_item)
            if self._conversation.done != self._last_item:
                self._require_progress(self._due)

    def idle(self, until: Callable[[], bool]) -> Work[None]:
        while not until():
            yield from self._watch(until)

    def sense(self) -> Work[bool | None]:
        if not self._machine.sensor:
            return None
        holding = self._senses_disc((yield from self._status()))
        if holding is None and self._pulsing:
            raise self._conversation.protocol_error(
                "the rig has a sensor, but the board reports none"
            )
        return holding

    def _senses_disc(self, status: BoardStatus) -> bool | None:
        if not (sensor := self._machine.sensor) or status.sensor is None:
            return None
        return status.sensor == (sensor.holding == "high")

    def halt(self) -> Work[ToolReading]:
        status = yield from self._abort()
        return self._reading_of(status.pulses or self._found) or ToolReading(self._arm.park)

    def _status(self) -> Work[BoardStatus]:
        status = yield from self._conversation.status()
        if self._pulsing and not status.pulses:  # Only a fault or a restart stops them unasked.
            fault = self._conversation.wiring.explain(status.fault)
            raise self._link.error(fault) if fault else self._conversation.rebooted()
        if self._pulsing and len(status.pulses) != len(self._parked):
            raise self._conversation.protocol_error(
                f"the board reports {len(status.pulses)} pulses for {len(self._parked)} servos"
            )
        return status

    def _abort(self) -> Work[BoardStatus]:
        yield from self._conversation.ask("ABORT")
        deadline = self._link.now() + _LATE
        while (status := (yield from self._status())).state == "aborting":
            if self._link.now() > deadline:
                raise self._link.error("the arm did not stop. Switch it off.")
        self._free, self._due = status.free, 0.0
        return status

    def _reading_of(self, pulses: list[int]) -> ToolReading | None:
        if len(pulses) != len(self._pulses.channels):
            return None
        self._angles, opening = self._pulses.values(pulses)
        tip = self._arm.kinematics.forward(self._angles).tip
        return ToolReading(tip, opening, self._arm.path_error if self._chip_step else 0.0)

    def _commands(self, step: Step) -> Commands:
        if isinstance(step, Line):
            rest = (self._angles, self._jaws_shut) if self._chip_step else None
            commands, self._angles = self._line(step, rest)
            return commands
        if isinstance(step, Open):
            self._jaws_shut = step.end < step.start
            return self._opening(step, self._angles)
        if isinstance(step, SetOutput):
            return [(f"SET {list(self._machine.outputs).index(step.name)} {step.on:d}", 0)]
        frames = frames_for(step.seconds) if isinstance(step, Wait) else 0
        return [(f"WAIT {frames}", frames)] if frames else []

    def _spell_line(self, line: Line, rest: tuple[Angles, bool] | None) -> tuple[Commands, Angles]:
        """Return the commands and the last angles. On a PCA9685, they depend on the last `rest`."""
        targets = self._arm.targets(line)
        if rest:
            targets = self._resting.adjust(line, targets, *rest)
        return [self._spell_move(*target) for target in targets], targets[-1].angles

    def _spell_opening(self, step: Open, angles: Angles) -> Commands:
        return [self._spell_move(frames, angles, to) for frames, to in self._arm.openings(step)]

    def _spell_move(self, frames: int, angles: Angles, opening: float) -> tuple[str, int]:
        return self._move_format % (frames, *self._pulses.of(angles, opening)), frames

    def _queue(self, command: str, seconds: float) -> Work[None]:
        conversation, began = self._conversation, self._link.now()
        while True:
            if self._free:
                answer = yield from conversation.ask(command, may_be_full=True)
                if answer.word == "ok":
                    break
            yield from self._await_board(lambda: False)
            self._require_progress(max(began, self._due))
        self._free = int(answer.fields["free"])
        self._last_item = conversation.number
        if self._due < conversation.last_answered:
            self._due = conversation.last_answered
        self._due += seconds

    def _await_board(self, until: Callable[[], bool]) -> Work[None]:
        """Watch for something that only the board can bring about."""
        self._link.skip_quiet(self._conversation.last_answered + _POLL)
        return self._watch(until)

    def _watch(self, until: Callable[[], bool]) -> Work[None]:
        """Listen for a moment, then ask how things stand."""
        conversation = self._conversation
        while self._link.now() < conversation.last_answered + _POLL:
            yield
            conversation.messages()
            if until():
                return
        status = yield from self._status()
        self._free = status.free
        # Until the queue is empty, `finished` may be an earlier connection's item of that number.
        if status.state == "idle":
            conversation.done = status.finished
        if status.hold == "silence":
            # The gap was short, since a long gap in the link or in this program ends the game.
            yield from conversation.ask("RESUME")
            self._due += PATIENCE

    def _require_progress(self, due: float) -> None:
        if self._link.now() > due + _LATE:
            raise self._conversation.protocol_error(
                f"the board answers, but its queue is {_LATE:g} seconds late"
            )


def _words(*words: object) -> str:
    return " ".join(map(str, words))
