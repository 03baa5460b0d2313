"""Plays the mock servo board's queue, and holds it on request or when the host falls silent.

Time is a count of frames. Progress through an item is in tenths of a frame.
"""

import copy
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

QUEUE_SLOTS = 48
FULL_RATE = 10
BRAKING_DISTANCE = sum(range(FULL_RATE))
SILENCE_FRAMES = 50


@dataclass(slots=True)
class Item:
    number: int
    frames: int
    target: Sequence[int] | None = None
    switch: tuple[int, bool] | None = None  # a pin and its new level


class Queue:
    """Plays items frame by frame, and brakes or gathers speed by a tenth in each frame."""

    def __init__(
        self, pulses: Sequence[int], frame: int, on_corner: Callable[[int, Item | None], None]
    ) -> None:
        """`on_corner` is told the frame in which an item finishes, or motion starts or stops."""
        self.items: deque[Item] = deque()
        self.hold: str | None = None
        self.aborting = False
        self.accepted: int | None = None
        self.finished: int | None = None
        self._on_corner = on_corner
        self._frame = frame  # the next one to play
        self._silence_frame = frame + SILENCE_FRAMES
        self._origin = pulses
        self._played = 0
        self._queued_frames = 0
        self._rate = FULL_RATE
        self._at_rest = True
        self._foreseen: tuple[int | None] | None = None  # a trial's result, until the host speaks

    @property
    def state(self) -> str:
        if self.aborting:
            return "aborting"
        if self.hold:
            return "braking" if self._rate else "held"
        return "running" if self.items else "idle"

    def pulses(self) -> Sequence[int]:
        if not self._played or (target := self.items[0].target) is None:
            return self._origin
        length = self.items[0].frames * FULL_RATE
        pulses = []
        for start, end in zip(self._origin, target, strict=True):
            way = (abs(end - start) * self._played + length // 2) // length
            pulses.append(start + way if end > start else start - way)
        return pulses

    def append(self, item: Item) -> None:
        self.items.append(item)
        self._queued_frames += item.frames
        self.accepted = item.number

    def heard_host(self) -> None:
        """Put off the hold for silence. This comes before every command."""
        self._foreseen = None
        self._silence_frame = self._frame + SILENCE_FRAMES

    def brake(self) -> None:
        self.hold = self.hold or "host"
        self._settle()

    def resume(self) -> None:
        if not self.aborting:
            self.hold = None
            self._settle()

    def abort(self) -> None:
        self.aborting = True
        self.brake()

    def play_through(self, last: int) -> int | None:
        """Play up to this frame. Return the frame in which the queue ran dry, if it did."""
        if self._frame > last:
            return None
        drained = None
        while self._frame <= last and self.items and (self._rate or not self.hold):
            if self._at_rest:
                self._at_rest = False
                self._on_corner(self._frame, None)
            if self._rate == FULL_RATE and not self.hold:
                self._cruise(last)
                if self._frame > last:
                    break
            if self._play_frame():
                drained = self._frame
            self._frame += 1
        if self._frame <= last:
            self._frame = last + 1
        return drained

    def drains_in_frame(self) -> int | None:
        """Return when the queue will run dry if the host says nothing more, or None if it won't."""
        if not self.items or (self.hold and not self._rate):
            return None
        if self._rate == FULL_RATE and not self.hold:
            left = self._queued_frames * FULL_RATE - self._played
            frame = self._frame - (-left // FULL_RATE)
            if frame <= self._silence_frame:
                return frame
            if left > (self._silence_frame + 1 - self._frame) * FULL_RATE + BRAKING_DISTANCE:
                return None
        if not self._foreseen:
            trial = copy.copy(self)
            trial.items = self.items.copy()
            trial._on_corner = lambda frame, item: None
            self._foreseen = (trial.play_through(self._silence_frame + FULL_RATE),)
        return self._foreseen[0]

    def _cruise(self, last: int) -> None:
        """Skip the frames in which nothing happens but progress, from one item into the next."""
        items = self.items
        until = last + 1 if last < self._silence_frame else self._silence_frame
        while True:
            frames = items[0].frames + (-self._played // FULL_RATE)
            if frames > until - self._frame:
                frames = until - self._frame
            self._played += frames * FULL_RATE
            self._frame += frames
            if self._frame == until or self._played % FULL_RATE:
                return
            if len(items) == 1 or items[1].switch:
                return
            self._finish_item()

    def _play_frame(self) -> bool:
        """Play one frame, and return whether the queue ran dry."""
        if self.hold:
            self._rate -= 1
        elif self._rate < FULL_RATE:
            self._rate += 1
        self._spend(self._rate)
        drained = not self.items
        if drained:
            self._at_rest = True
        elif not self._rate:
            self._at_rest = True
            self._on_corner(self._frame, None)
        elif self._frame >= self._silence_frame and not self.hold:
            self.hold = "silence"
        if self._at_rest:
            self._settle()
        return drained

    def _spend(self, tenths: int) -> None:
        items = self.items
        while items:
            item = items[0]
            left = item.frames * FULL_RATE - self._played
            if item.switch and self.hold:
                self._rate = 0
                return
            if left:
                # An item finishes once its last frame is over, unless the next shares that frame.
                if tenths <= left or len(items) == 1 or items[1].switch:
                    self._played += min(left, tenths)
                    return
                tenths -= left
            self._finish_item()

    def _finish_item(self) -> None:
        item = self.items.popleft()
        self._queued_frames -= item.frames
        self._origin = item.target or self._origin
        self._played = 0
        self.finished = item.number
        self._on_corner(self._frame, item)

    def _settle(self) -> None:
        if self.aborting and not (self._rate and self.items):
            self._origin = self.pulses()
            self.items.clear()
            self._played = self._queued_frames = 0
            self.aborting = False
            self.hold = None
        if not self.items:
            self._rate = 0 if self.hold else FULL_RATE
