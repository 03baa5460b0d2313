"""Splits what the mock servo board hears into lines, and checks their checksums."""

import math
from binascii import crc_hqx

LONGEST_COMMAND = 80
PAUSE = 0.05
_RETURN = ord("\r")


def seal(body: bytes) -> bytes:
    return b"%b*%04X\n" % (body, crc_hqx(body, 0xFFFF))


class LineReader:
    def __init__(self) -> None:
        self.gives_up_at = math.inf
        self._partial = b""

    @property
    def will_complain(self) -> bool:
        """Tell whether giving up is worth a notice. An overlong line has had its notice already."""
        return 0 < len(self._partial) <= LONGEST_COMMAND

    def give_up(self) -> None:
        self.gives_up_at = math.inf
        self._partial = b""

    def feed(self, data: bytes, now: float) -> list[bytes | None]:
        """Return the body of each line that these bytes complete, or None for a damaged one."""
        line, end, more = data.partition(b"\n")
        if line and end and not (more or self._partial or _RETURN in line):
            return [_unseal(line)]
        reported = len(self._partial) > LONGEST_COMMAND
        *lines, partial = (self._partial + data.replace(b"\r", b"")).split(b"\n")
        if reported and lines:
            del lines[0]
            reported = False
        bodies = [_unseal(line) for line in lines if line]
        if len(partial) > LONGEST_COMMAND and not reported:
            bodies.append(None)
        self._partial = partial[: LONGEST_COMMAND + 1]
        if data:
            self.gives_up_at = now + PAUSE if partial else math.inf
        return bodies


def _unseal(line: bytes) -> bytes | None:
    body = line[:-5]
    intact = len(line) <= LONGEST_COMMAND and line[-5:] == b"*%04X" % crc_hqx(body, 0xFFFF)
    return body if intact else None
