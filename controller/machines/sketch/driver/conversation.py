"""Sends our firmware one command at a time, and repeats it until it is answered."""

import re
from collections import Counter

from controller.errors import MachineError
from controller.link.driver import Work
from controller.link.serial_link import Link
from controller.machines.sketch.driver.wire import (
    NUMBER,
    BoardStatus,
    Decoder,
    Heard,
    Message,
    encode,
)
from controller.machines.sketch.driver.wiring import Wiring
from controller.machines.sketch.settings import ServoMachine

PROTOCOL = "1"
PATIENCE = 5.0  # seconds without an answer before the link counts as dead

_RESEND = 0.1
_MOST_KEPT = 1000
_BOOTLOADER = 1.5  # bytes sent to an Uno's bootloader can keep it from starting the sketch
_UPLOAD = "Upload the sketch to it with `hanoi-arm flash`."
_FOLLOW_PROTOCOL = (
    "Run `hanoi-arm flash`. If this is your own firmware, make it follow firmware_protocol.md."
)


class Conversation:
    """Numbers the commands, matches the answers to them, and notices a restart."""

    def __init__(self, link: Link, machine: ServoMachine) -> None:
        self._link, self._machine = link, machine
        self.wiring = Wiring(machine, {})
        self._decoder = Decoder()
        self.number = 0  # of the last command
        self._greeted = False
        self._overheard = b""
        self._heard: list[Heard] = []  # lines heard since the last new command
        self.last_answered = link.now()
        self.done: int | None = None  # the last item that the board said it had finished

    def greet(self) -> Work[None]:
        link = self._link
        try:
            identity = yield from self._hello()
        except MachineError:
            # An ESP32 in its bootloader says this once, perhaps to an earlier program, and no more.
            may_be_one = not self._overheard or b"waiting for download" in self._overheard
            if not (may_be_one and (yield from link.restart_esp32())):
                raise
            identity = yield from self._hello()
        if identity.get("name") != "hanoi-arm" or identity.get("protocol") != PROTOCOL:
            raise link.error(
                f"this board is {identity.get('name')!r} with protocol "
                f"{identity.get('protocol')!r}, and protocol {PROTOCOL} is needed. {_UPLOAD}"
            )
        self._greeted = True
        self.wiring = Wiring(self._machine, identity)

    def _hello(self) -> Work[dict[str, str]]:
        deadline = self._link.now() + _BOOTLOADER
        while self._link.now() < deadline and not self._heard_boot():
            yield
        return dict((yield from self.ask("HELLO")).fields)

    def _heard_boot(self) -> bool:
        return any(message.word == "boot" for _, message, _ in self.messages())

    def status(self) -> Work[BoardStatus]:
        status = BoardStatus.of((yield from self.ask("STATUS")))
        if status.state == "new":
            raise self.rebooted()
        return status

    def ask(self, command: str, may_be_full: bool = False) -> Work[Message]:
        """Return the `ok`, whose fields are sound, or an `err full` if that is allowed."""
        link = self._link
        self._heard.clear()
        self.number = number = (self.number + 1) & 0xFFFF
        line = encode(number, command)
        link.send(line)
        sent = link.now()
        deadline, hurried, tries = sent + PATIENCE, False, 1
        while True:
            yield
            now, damaged = link.now(), False
            for answered, message, _ in self.messages():
                if answered == number and message.word in ("ok", "err"):
                    self.last_answered = now
                    return self._accepted(command, message, may_be_full)
                damaged |= message.word == "damaged"
            if now > deadline:
                raise self._unanswered(command, tries)
            # Only one hurried repeat in a row, or each echo of the damage would breed another.
            if now > sent + _RESEND or (damaged and not hurried):
                hurried = now <= sent + _RESEND
                link.send(line)
                sent, tries = now, tries + 1

    def messages(self) -> list[Heard]:
        """Return the lines that have arrived, and act on any notices among them."""
        if not (data := self._link.take()):
            return []
        if not self._greeted:
            self._overheard = (self._overheard + data)[:200]
        lines = self._decoder.feed(data)
        if len(self._heard) < _MOST_KEPT:
            self._heard += lines
        for _, message, _ in lines:
            if message.word == "done" and NUMBER.fullmatch(message.fields.get("item", "")):
                self.done = int(message.fields["item"])
            elif message.word == "boot" and self._greeted:
                raise self.rebooted()
        return lines

    def rebooted(self) -> MachineError:
        arm = "though the PCA9685 may still hold the arm"
        return self._link.error(
            f"the board restarted, {arm if self._machine.pca9685 else 'so the arm is limp'}. "
            "This is usually a dip in its power: give the servos a supply of their own."
        )

    def protocol_error(self, what: str) -> MachineError:
        """Return the error for a board that hears us well, but doesn't keep to the protocol."""
        return self._link.error(f"{what}. {_FOLLOW_PROTOCOL}")

    def _accepted(self, command: str, answer: Message, may_be_full: bool) -> Message:
        if answer.word == "ok":
            key = answer.faulty_in_status if command == "STATUS" else answer.faulty_in_ok
            # Another protocol's HELLO may have other fields, and is named by its version.
            if key and self._greeted:
                raise self.protocol_error(
                    f"the board's answer to `{command}` has no valid `{key}` field: "
                    f"{_as_heard((self.number, answer, b''))!a}"
                )
            return answer
        if may_be_full and answer.rest == "full":
            return answer
        if answer.rest == "rebooted":
            raise self.rebooted()
        if fault := self.wiring.explain(answer.rest):
            raise self._link.error(fault)
        raise self._link.error(
            f"the board refused `{command}` with the error {answer.rest!r}. "
            "firmware_protocol.md says what that means."
        )

    def _unanswered(self, command: str, tries: int) -> MachineError:
        # Noise on a cable spares some tries, and damages the others each in its own way.
        for line, count in Counter(map(_as_heard, self._heard)).most_common(1):
            if count > 0.8 * tries and (self._greeted or re.match(r"! |\d+ ok ", line)):
                return self.protocol_error(
                    f"`{command}` was sent {tries} times, and the board kept saying {line!a}"
                )
        if self._greeted:
            return self._link.error(
                f"the board has not answered for {PATIENCE:g} seconds. "
                "Check its cable and its power."
            )
        if not self._overheard:
            return self._link.error(
                f"nothing answers. Either this is the wrong port, or the board "
                f"doesn't have our firmware. {_UPLOAD}"
            )
        said = " ".join(self._overheard.decode("ascii", "replace").split())[:60]
        return self._link.error(
            f"this device is not running our firmware. It said {said!a}. "
            f"Check the port and machine.driver. If it is the arm's board: {_UPLOAD.lower()}"
        )


def _as_heard(line: Heard) -> str:
    number, message, damaged = line
    if damaged:
        return damaged.decode("ascii", "replace").strip()[:160]
    return f"{'!' if number is None else number} {message.word} {message.rest}".strip()[:160]
