"""Asks an observer again and again, until it has seen the discs or it is time to give up."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from math import inf
from typing import Generic, TypeVar

from controller.errors import MachineError
from controller.geometry import XY, Point
from controller.motion.steps import Line
from controller.puzzle import Position
from controller.session.events import Listener, Note
from controller.session.operator import Asking, Observer, SeesTool
from controller.session.status import discs_named
from controller.text import plural

# All of these are seconds.
STILL = 3.0  # for which a position that was not expected must be seen, before it is believed
CLEAR = 1.0  # and one that was, if something has just been in the way
_BETWEEN_LOOKS = 0.25  # from the start of one to the start of the next
_LATEST = 1.0  # by which a picture may be late

_Result = TypeVar("_Result")

Objection = Callable[[], str]  # says why the expected position won't do as it was just seen


def no_objection() -> str:
    return ""


class ObserverLost(MachineError):
    """The observer has failed, and the machine has not."""


class Lookout:
    """Holds the observer of one command's games, and what it last failed to see."""

    def __init__(
        self, observer: Observer, discs: int, now: Callable[[], float], listener: Listener
    ) -> None:
        self.why = ""  # the last look gave no position
        self.offsets: Sequence[XY] = ()  # of the discs, at the last look
        self.was_hidden = False  # at the look before that
        self.had_to_wait = False  # for the last still view
        self._observer, self._discs, self._now, self._listener = observer, discs, now, listener
        self._tool_seer = observer if isinstance(observer, SeesTool) else None

    @property
    def sees_tool(self) -> bool:
        return self._tool_seer is not None

    def find_tool(
        self, position: Position, peg: str, tip: Point, opening: float
    ) -> Asking[str | None]:
        """Return the peg by which the tool is seen, or None. It has just arrived at `tip`."""
        assert self._tool_seer
        until = self._now() + _LATEST
        while True:
            seen = yield from _unless_lost(self._tool_seer.find_tool(position, peg, tip, opening))
            if seen == peg or self._now() >= until:
                return seen

    def first_sight(
        self, since: float, until: Callable[[], float], path: Sequence[Line] = ()
    ) -> Asking[Position | None]:
        """Return the first position that is seen after `since`, or None after `until()`.

        Meanwhile the empty tool is on `path`, if there is one.
        """
        while True:
            began, position = yield from self._look(since, path)
            if position is not None or began >= until():
                return position
            since = began + _BETWEEN_LOOKS

    def still_view(
        self,
        expected: Position | None,
        patience: float,
        tell_after: float = inf,
        objection: Objection = no_objection,
    ) -> Asking[Position | None]:
        """Return a position once the view is clear and still, or None after `patience`."""

        def look(since: float) -> Asking[tuple[float, Position | None]]:
            began, position = yield from self._look(since)
            if position is not None and position == expected and (why := objection()):
                self.why, position = why, None
            return began, position

        start = self._now()
        began, seen = yield from look(start)
        self.had_to_wait = seen is None or seen != expected
        if not self.had_to_wait:
            return seen
        since = began
        while seen is None or began - since < (CLEAR if seen == expected else STILL):
            waited = self._now() - start
            if waited >= patience + (0 if seen is None else 2 * STILL):
                return None
            if seen is None and waited >= tell_after:
                tell_after = inf
                waiting = "The machine has parked, and goes on by itself once that is put right."
                self._listener(Note(f"{self.complaint()}\n{waiting}"))
            began, position = yield from look(began + 2 * _BETWEEN_LOOKS)
            if position != seen:
                seen, since = position, began
        return seen

    def complaint(self) -> str:
        why = self.why or "They keep changing."
        return f"The position can't be confirmed. {why}{self.saved_picture()}"

    def saved_picture(self) -> str:
        """Save what the observer last saw, and return a line that says where, if it can."""
        picture = self._observer.save_picture()
        return f"\nThe picture is in {picture}" if picture else ""

    def _look(
        self, since: float, path: Sequence[Line] = ()
    ) -> Asking[tuple[float, Position | None]]:
        while (began := self._now()) < since:
            yield
        look = partial(self._tool_seer.look_past, path) if self._tool_seer else self._observer.look
        self.was_hidden = bool(self.why)
        position, self.why, self.offsets = yield from _unless_lost(look(self._discs))
        if position is not None and len(position) != self._discs:
            self.why, position = _miscount(len(position), self._discs), None
        return began, position


class Task(Generic[_Result]):
    """Runs a look one step at a time, between the steps of the machine's own work."""

    def __init__(self, looking: Asking[_Result]) -> None:
        self.done = False
        self.result: _Result | None = None
        self.lost: ObserverLost | None = None  # It is kept until the tool stands still.
        self.close, self._looking = looking.close, looking

    def step(self) -> bool:
        if not self.done:
            try:
                next(self._looking)
            except StopIteration as end:
                self.done, self.result = True, end.value
            except ObserverLost as lost:
                self.done, self.lost = True, lost
        return self.done


def _unless_lost(looking: Asking[_Result]) -> Asking[_Result]:
    try:
        with closing(looking):
            return (yield from looking)
    except MachineError as error:
        raise ObserverLost(str(error)) from error


def _miscount(seen: int, discs: int) -> str:
    remedy = f"Take {discs_named(discs + 1, seen)} off"
    if seen < discs:
        remedy = f"Put {discs_named(seen + 1, discs)} on"
    return f"The board has {plural(seen, 'disc')}, but the game has {discs}. {remedy}."
