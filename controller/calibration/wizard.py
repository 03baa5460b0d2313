"""The wizard holds what every section of a calibration works with, and asks its questions."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from controller.calibration.readings import (
    Changes,
    Readings,
    machine_changes,
    peg_reading,
    pegs_changes,
    set_changes,
)
from controller.calibration.review import poor_accuracy
from controller.calibration.saved_readings import SavedReadings
from controller.calibration.stops import limit_changes
from controller.calibration.touches import SEEN_FREE, touches_in
from controller.errors import Stopped
from controller.families.pulses.settings import PulseArm
from controller.geometry import Point
from controller.rig import Rig
from controller.rigfile.writing import RigFile
from controller.session.environment import Environment
from controller.session.operator import Asking, Console
from controller.session.session import Session

if TYPE_CHECKING:
    from controller.calibration.fitting import ArmFit

_Answer = TypeVar("_Answer")
_GLANCE = 0.02


class Screen(Console, Protocol):
    def say(self, text: str) -> None: ...

    def readout(self, text: str) -> None:
        """Show one line, which the next readout replaces."""

    def ask(self, prompt: str) -> Asking[str]: ...

    def yes_or_no(self, text: str, default: bool = False) -> Asking[bool]: ...

    def pass_keys_on(self, passing: bool) -> None:
        """Choose whether keys steer the machine, or are typed in answer to a question."""


class Hints:
    """Gives no hints, since the owner of a real machine can look at it. Practice overrides this."""

    def servo(self, name: str, pulse_us: float) -> str:
        return ""

    def link(self, name: str) -> str:
        return ""

    def mark(self, mark: Point) -> str:
        return ""

    def peg(self, name: str, end: str) -> str:
        return ""

    def lead(self, step: Point) -> None:
        """The owner has pressed a jog's key while the arm is loose."""

    def set_out(self, position: Sequence[str]) -> None:
        """The owner has been asked to put the discs here."""


class Back(Exception):
    """The owner has asked to go to the step before."""


class WizardStep(NamedTuple):
    name: str  # of its reading
    take: Callable[[], None]


@dataclass
class Wizard:
    """Holds the rig's file, the readings so far and the screen, and walks through steps."""

    file: RigFile
    saved: SavedReadings
    screen: Screen
    environment: Environment
    hints: Hints
    practice: bool = False
    session: Session | None = None
    _fitted: "tuple[Readings, ArmFit] | None" = field(default=None, init=False)
    _previews: dict[tuple[bytes, str], Rig] = field(default_factory=dict, init=False)

    def fit(self) -> "ArmFit | None":
        """Return what the touches so far say of a servo arm, if there are any."""
        rig, readings = self.file.rig, dict(self.saved.readings)
        if not isinstance(rig.machine, PulseArm) or not (touches := touches_in(rig, readings)):
            return None
        if not self._fitted or self._fitted[0] != readings:
            from controller.calibration.fitting import ArmFit  # SciPy is slow to import.

            unfitted = self._preview(set_changes(rig, readings) | machine_changes(rig, readings))
            self._fitted = readings, ArmFit(unfitted, touches)
        return self._fitted[1]

    def readings(self) -> Readings:
        """Return the readings that were taken, with those that the fit gives in their place."""
        return self.saved.readings | (fit.readings if (fit := self.fit()) else {})

    def taught_pegs(self) -> list[str]:
        return [peg for peg in self.file.rig.pegs if peg_reading(peg, "foot") in self.readings()]

    def changes(self, with_pegs: bool = True) -> Changes:
        rig, readings = self.file.rig, self.readings()
        changes = set_changes(rig, readings) | machine_changes(rig, readings)
        if fit := self.fit():
            # Until the last step, the owner must be free to take the arm to the pegs.
            narrow = with_pegs or SEEN_FREE in readings
            changes |= limit_changes(rig, fit, self.saved.readings, changes, narrow)
        if not with_pegs:
            return changes
        changes |= pegs_changes(self._preview(changes), readings)
        # So that every later check warns of a fit that was saved though it wasn't good enough.
        if fit and (accuracy := poor_accuracy(self._preview(changes), fit.doubt)):
            changes["machine", "accuracy"] = accuracy
        return changes

    def rig(self, with_pegs: bool = False) -> Rig:
        """Return the rig as taught so far. Half-taught pegs may overlap, so they are optional."""
        return self._preview(self.changes(with_pegs))

    def _preview(self, changes: Changes) -> Rig:
        """Editing the YAML takes longer than a fit, and most touches change little of it."""
        if (key := (self.file.data, repr(changes))) not in self._previews:
            self._previews[key] = self.file.preview(changes)
        return self._previews[key]

    def wait(self, asking: Asking[_Answer]) -> _Answer:
        """Wait for an answer, keeping watch on the machine if one is connected."""
        self.screen.pass_keys_on(False)
        if self.session:
            return self.session.wait_for(asking)
        try:
            while not self.screen.keys():
                next(asking)
                time.sleep(_GLANCE)
        except StopIteration as end:
            answer: _Answer = end.value
            return answer
        asking.close()
        raise Stopped("Stopped.")

    def agrees(self, text: str, default: bool = False) -> bool:
        return self.wait(self.screen.yes_or_no(text, default))

    def choose(self, prompt: str) -> bool:
        """Offer a step, and return True for Enter or False for s, which skips it."""
        while True:
            answer = self.wait(self.screen.ask(f"{prompt} [Enter, s skips, b goes back] ")).lower()
            if answer == "b":
                raise Back
            if answer in ("", "y", "s", "n"):
                return answer in ("", "y")

    def numbers(self, prompt: str, usual: Sequence[float], most: int = 1) -> list[float]:
        while True:
            shown = " ".join(f"{number:g}" for number in usual)
            answer = self.wait(self.screen.ask(f"{prompt} [{shown}] "))
            if answer.lower() == "b":
                raise Back
            try:
                return numbers_in(answer, most) if answer else list(usual)
            except ValueError as error:
                self.screen.say(str(error))

    def walk(self, steps: Sequence[WizardStep], first: int = 0) -> None:
        """Take the steps in turn. Going back from the first is the caller's business."""
        index = first
        while index < len(steps):
            try:
                steps[index].take()
                index += 1
            except Back:
                # A step with no reading may ask nothing, and would lead straight back here.
                if not (earlier := [i for i in range(index) if steps[i].name]):
                    raise
                index = earlier[-1]

    def first_open(self, steps: Sequence[WizardStep]) -> int:
        """Return the index of the step after the last one that has a reading."""
        done = [i for i, step in enumerate(steps) if step.name in self.saved.readings]
        return done[-1] + 1 if done else 0


def numbers_in(text: str, most: int) -> list[float]:
    words = text.lower().replace("mm", " ").replace(", ", " ").split()
    if any("," in word for word in words):
        raise ValueError("Write decimals with a point, and put spaces between numbers.")
    try:
        numbers = [float(word) for word in words]
    except ValueError:
        numbers = []
    if not numbers or not all(abs(number) <= 5000 for number in numbers):
        raise ValueError("Type a number such as 12.5, or Enter to keep the one shown.")
    if len(numbers) > most:
        raise ValueError(f"That is {len(numbers)} numbers, and the most here is {most}.")
    return numbers
