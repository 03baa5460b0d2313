"""Frames lines for our firmware, as firmware_protocol.md describes, and does no I/O."""

import re
from binascii import crc_hqx
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

_LONGEST = 200
# Ending a line at its checksum, and not at its line feed, survives the loss of that line feed.
_LINE = re.compile(rb"([^*\n]*)(?:\*([^*\n]{4})\n?|\n|\*[^*\n]{0,3}(?=[*\n]))")
NUMBER = re.compile(r"\d{1,5}")
_OK_FIELDS = {"free": NUMBER}
_STATUS_FIELDS = {
    **_OK_FIELDS,
    "state": re.compile("new|off|idle|running|braking|held|aborting"),
    "hold": re.compile("none|host|silence"),
    "finished": re.compile(f"-|{NUMBER.pattern}"),
    "outputs": re.compile("-|[01]+"),
    "sensor": re.compile("[-01]"),
    "pulses": re.compile(f"-|{NUMBER.pattern}(,{NUMBER.pattern})*"),
}


class Message:
    """Holds what a sound line says after its number. Lines that say the same share one."""

    def __init__(self, text: bytes) -> None:
        # The word is "ok", "err", or a notice's name.
        self.word, _, self.rest = text.decode("ascii", "replace").partition(" ")
        pairs = [pair.partition("=") for pair in self.rest.split()]
        self.fields: Mapping[str, str] = {key: value for key, _, value in pairs}
        self.faulty_in_ok = self._faulty(_OK_FIELDS)

    @property
    def faulty_in_status(self) -> str | None:
        if key := self._faulty(_STATUS_FIELDS):
            return key
        pulsing = self.fields["state"] not in ("new", "off")
        return "pulses" if pulsing == (self.fields["pulses"] == "-") else None

    def _faulty(self, patterns: Mapping[str, re.Pattern[str]]) -> str | None:
        """Return the first field that is missing or makes no sense."""
        for key, pattern in patterns.items():
            if not pattern.fullmatch(self.fields.get(key, "")):
                return key
        return None


_message_of = lru_cache(maxsize=256)(Message)  # Most answers say only how many slots are free.
DAMAGED = Message(b"damaged")

# A line's number, which is None for a notice; what it says; and its bytes, if they are damaged.
Heard = tuple[int | None, Message, bytes]


class BoardStatus(NamedTuple):
    """Holds the answer to STATUS. A field of `-` is None, or empty."""

    free: int
    state: str
    hold: str
    finished: int | None
    outputs: str
    sensor: int | None
    pulses: list[int]
    fault: str  # what went wrong with a PCA9685
    found: list[int]  # the pulses that a PCA9685 was already sending, with 0 for none

    @classmethod
    def of(cls, answer: Message) -> "BoardStatus":
        """Read an answer that has no field `faulty_in_status`."""
        fields = answer.fields
        finished, sensor, pulses = fields["finished"], fields["sensor"], fields["pulses"]
        return cls(
            int(fields["free"]),
            fields["state"],
            fields["hold"],
            None if finished == "-" else int(finished),
            fields["outputs"].strip("-"),
            None if sensor == "-" else int(sensor),
            [] if pulses == "-" else list(map(int, pulses.split(","))),
            fields.get("fault", "").strip("-"),
            list(map(int, NUMBER.findall(fields.get("found", "")))),
        )


def encode(number: int, command: str) -> bytes:
    body = f"{number} {command}".encode("ascii")
    return b"%b*%04X\n" % (body, crc_hqx(body, 0xFFFF))


class Decoder:
    def __init__(self) -> None:
        self._partial = b""

    def feed(self, data: bytes) -> list[Heard]:
        """Return each line that these bytes complete. A damaged one is a notice of damage."""
        data = self._partial + data
        found: list[Heard] = []
        at = 0
        while at < len(data) and (line := _LINE.match(data, at)):
            at = line.end()
            body, checksum = line.groups()
            first, _, text = body.partition(b" ")
            sound = checksum == b"%04X" % crc_hqx(body, 0xFFFF)
            if sound and first.isdigit() and len(first) <= 5:
                found.append((int(first), _message_of(text), b""))
            elif sound and first == b"!":
                found.append((None, _message_of(text), b""))
            elif line[0].strip():
                found.append((None, DAMAGED, line[0]))
        self._partial = data[at:]
        if len(self._partial) > _LONGEST:
            found.append((None, DAMAGED, self._partial))
            self._partial = b""
        return found
