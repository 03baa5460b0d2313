"""Defines a mock device, and the port through which a driver exchanges bytes with it."""

from math import ceil
from typing import Protocol, runtime_checkable

from controller.clock import VirtualClock

_BYTE_SECONDS = 10 / 115_200
_USB_SECONDS = 0.001


class Device(Protocol):
    """Stands in for a machine. It has no clock or thread of its own, and is told the time."""

    resets_when_opened: bool

    def reset(self, now: float) -> None:
        """Restart, as after a dip in the power."""

    def park_by_hand(self, now: float) -> None:
        """A person frees the tool, and brings it to its parked pose or its mark."""

    def receive(self, data: bytes, now: float) -> None: ...

    def advance(self, now: float) -> bytes:
        """Run up to now, and return what the device has sent since the last call."""

    def next_output_at(self) -> float: ...


@runtime_checkable
class LedByHand(Protocol):
    def lead(self, now: float, angles: tuple[float, ...]) -> None:
        """A person moves a loose arm to these angles of the rig's joints."""


class MockPort:
    """Reads and writes like a pyserial port, and makes virtual time pass as a real one would."""

    def __init__(self, device: Device, clock: VirtualClock, timeout: float) -> None:
        self._device = device
        self._clock = clock
        self._timeout = timeout
        self._arrived, self.in_waiting = b"", 0
        device.advance(clock.now())  # Whatever it said while the port was closed is lost.
        if device.resets_when_opened:
            device.reset(clock.now())

    def read(self, size: int) -> bytes:
        if not self._arrived:
            device, clock = self._device, self._clock
            now = clock.now()
            if not (data := device.advance(now)):
                clock.advance(max(1e-6, min(self._timeout, device.next_output_at() - now)))
                data = device.advance(clock.now())
            if data:
                clock.advance(_USB_SECONDS + len(data) * _BYTE_SECONDS)
            self._arrived = data
        data, self._arrived = self._arrived[:size], self._arrived[size:]
        self.in_waiting = len(self._arrived)
        return data

    def skip_quiet(self, until: float) -> None:
        """Let pass at once the reads that would end before this time with nothing to show.

        The clock ends where those reads would have left it, so a game's times don't change.
        """
        clock, timeout = self._clock, self._timeout
        if not (self._arrived or clock.is_paced):
            until = min(until, self._device.next_output_at())
            if (reads := ceil((until - clock.now()) / timeout) - 1) > 0:
                clock.advance(reads * timeout)

    def write(self, data: bytes) -> int:
        self._clock.advance(_USB_SECONDS + len(data) * _BYTE_SECONDS)
        self._device.receive(data, self._clock.now())
        return len(data)

    def close(self) -> None:
        """Closing a port tells the device nothing."""
