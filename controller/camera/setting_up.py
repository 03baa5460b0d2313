"""`CameraSetup` holds the owner's choice of camera, clicks and taught views, until they are saved.

Nothing is written before `save`, so a set-up that is abandoned leaves the earlier one working.
"""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from controller.camera.naming import SIDES, landmark_of, peg_order, sides_by_marks
from controller.camera.overlay import view_advice
from controller.camera.pictures import Array, Picture, is_unchanged, size_of
from controller.camera.pose import CameraPose, clicks_of, fit_pose
from controller.camera.reader import BoardReader
from controller.camera.shapes import require_readable
from controller.camera.source import Webcam
from controller.camera.taught import (
    MAX_VIEWS,
    TaughtView,
    is_same_place,
    replace_views,
    taught_views,
)
from controller.errors import BadInput, MachineError
from controller.puzzle import Position, format_position
from controller.puzzle.sighting import Sighting
from controller.rig import Rig
from controller.rig.schema import CameraSettings, PegPixels
from controller.rigfile.writing import KeyPath, RigFile, Value


def positions_to_teach(rig: Rig) -> list[Position]:
    """Return two towers, which between them show the empty board, and the discs spread out."""
    pegs, discs = tuple(rig.pegs), len(rig.discs.diameters)
    spread = tuple(pegs[(disc + 1) % len(pegs)] for disc in range(discs))
    return [(pegs[0],) * discs, (pegs[-1],) * discs, spread]


class _Learnt(NamedTuple):
    reader: BoardReader | None
    fault: str


class CameraSetup:
    """A method that raises BadInput loses nothing. Only one thread may use it at a time."""

    def __init__(self, file: RigFile) -> None:
        require_readable(file.rig)
        self.file = file
        self.settings = settings = file.rig.camera or CameraSettings()
        self.webcam: Webcam | None = None
        self.picture: Picture | None = None
        self.pose: CameraPose | None = None
        self.views: list[TaughtView] = []
        self.camera_fault = self.click_fault = ""
        self.side = ""  # of the picture, on which the owner says that the landmark is
        self._learnt: _Learnt | None = None
        self._pictures: Iterator[Picture | None] | None = None
        self._taught_at: Array = np.zeros(0)  # the clicks that the views belong to
        if settings.pegs:
            with suppress(BadInput):  # A damaged file is what a new set-up mends.
                self.views, self._taught_at = taught_views(file.rig), clicks_of(file.rig)
        if settings.source:
            try:
                self.choose(settings.source)
            except BadInput as refusal:
                self.camera_fault = str(refusal)

    @property
    def rig(self) -> Rig:
        return self.file.rig.model_copy(update={"camera": self.settings})

    def choose(self, source: str) -> None:
        webcam = Webcam(source)
        self.close()
        self.webcam, self._pictures = webcam, None
        self.settings = self.settings.model_copy(update={"source": source.strip()})
        self.picture, self.camera_fault, self.side = None, "", ""

    def refresh(self, seconds: float) -> bool:
        """Wait at most this long for a new picture, and return whether one came."""
        deadline = time.monotonic() + seconds
        while self.webcam and time.monotonic() < deadline:
            self._pictures = self._pictures or self.webcam.pictures()
            try:
                picture = next(self._pictures)
            except MachineError as error:
                self._pictures, self.camera_fault = None, str(error)
                return False
            if picture is not None:
                resized = self.picture is None or self.picture.shape != picture.shape
                self.picture, self.camera_fault = picture, ""
                if resized:
                    self._fit()
                return True
            time.sleep(0.01)
        return False

    def mark(self, pegs: Mapping[str, PegPixels]) -> None:
        """Take the clicks on every peg, or none to start again."""
        if pegs and set(pegs) != set(self.rig.pegs):
            raise BadInput("Click the foot and the top of every peg.")
        self.settings = self.settings.model_copy(update={"pegs": dict(pegs)})
        self._fit()

    def say_side(self, side: str) -> None:
        if side not in SIDES:
            raise BadInput(f"The sides of the picture are {', '.join(SIDES)}.")
        self.side = side

    @property
    def side_fault(self) -> str:
        if not (self.side and self.pose):
            return ""
        if self.side in (allowed := sides_by_marks(self.rig, self.pose)):
            return ""
        pair = ("left", "right") if allowed[0] in ("left", "right") else ("top", "bottom")
        if self.side not in pair:
            return f"That doesn't show the order of the pegs. Choose {' or '.join(pair)}."
        return (
            f"If {landmark_of(self.rig).name} is towards the {self.side}, the pegs are marked "
            "under the wrong names, and the tool would be sent into a stack. Mark them again. "
            f"{peg_order(self.rig)}"
        )

    @property
    def is_named(self) -> bool:
        """Whether the marks agree with what the owner has said of the machine's place."""
        return bool(self.side and self.pose) and not self.side_fault

    def wanted(self) -> list[Position]:
        taught = {view.position for view in self.views}
        return [position for position in positions_to_teach(self.rig) if position not in taught]

    def teach(self, position: Position) -> None:
        if len(position) > (discs := len(self.rig.discs.diameters)):
            raise BadInput(f"The rig has only {discs} discs. Give each one's peg, smallest first.")
        self._pictures = None  # Only a picture taken from now on will do.
        self.refresh(2.0)
        if self.pose is None or self.picture is None:
            raise BadInput("Choose a camera, and click the pegs, before you teach a position.")
        others = [view for view in self.views if view.position != position]
        if len(others) >= MAX_VIEWS:
            raise BadInput(f"{MAX_VIEWS} positions are the most. Forget one first.")
        for view in others:
            if is_unchanged(self.picture, view.picture):
                raise BadInput(
                    f"The picture is the same as for {self.spelt(view.position)}. Set the discs "
                    f"out as {self.spelt(position)} first, and see that the picture is live."
                )
        self._taught_at = clicks_of(self.rig)
        self._set_views([*others, TaughtView(position, self.picture)])

    def forget(self, position: Position) -> None:
        self._set_views([view for view in self.views if view.position != position])

    def advice(self) -> list[str]:
        if self.pose is None or self.picture is None:
            return []
        return view_advice(self.rig, self.pose, self.picture)

    def sighting(self) -> Sighting | None:
        """Read the present picture, once enough has been taught. Every taught disc is in play."""
        if not (reader := self._learn().reader) or self.picture is None:
            return None
        return reader.read(self.picture, max(len(view.position) for view in self.views))

    @property
    def teaching_fault(self) -> str:
        return self._learn().fault

    @property
    def is_ready(self) -> bool:
        is_taught = bool(self._learn().reader) and not self.teaching_fault
        return is_taught and self.is_named and self.picture is not None

    def save(self) -> list[Path]:
        """Write the rig and its views, and return the backups of what they replace."""
        if self.pose and not self.is_named:
            question = landmark_of(self.rig).question
            raise BadInput(self.side_fault or f"Answer this before you save. {question}")
        if not self.is_ready:
            raise BadInput(self.teaching_fault or "Teach the camera two positions before you save.")
        pegs: dict[str, Value] = {
            name: self.settings.pegs[name].model_dump() for name in self.rig.pegs
        }
        changes: dict[KeyPath, Value | None] = {
            ("camera", "source"): self.settings.source,
            ("camera", "pegs"): pegs,
        }
        backups = [self.file.save(changes), replace_views(self.file.rig, self.views)]
        return [backup for backup in backups if backup]

    def close(self) -> None:
        if self.webcam:
            self.webcam.close()

    def spelt(self, position: Position) -> str:
        return format_position(position, tuple(self.rig.pegs))

    def _fit(self) -> None:
        self.pose, self.click_fault, self._learnt = None, "", None
        if not self.settings.pegs:
            self._set_views([])
        elif self.picture is not None:
            rig, picture = self.rig, self.picture
            try:
                self.pose = fit_pose(rig, size_of(picture))
            except BadInput as refusal:
                where = f"{rig.source.locate('camera.pegs')}: "
                self.click_fault = f"These marks don't fit: {str(refusal).removeprefix(where)}"
                return
            unmoved = is_same_place(clicks_of(rig), self._taught_at, picture)
            self._set_views([v for v in self.views if unmoved and v.picture.shape == picture.shape])

    def _set_views(self, views: list[TaughtView]) -> None:
        self.views, self._learnt = views, None

    def _learn(self) -> _Learnt:
        """Learning takes seconds, so it waits until it is needed, and is not done twice."""
        if len(self.views) < 2 or self.pose is None:
            return _Learnt(None, "")
        self._learnt = self._learnt or self._tried_reader()
        return self._learnt

    def _tried_reader(self) -> _Learnt:
        """A game would stop at any taught position that the reader can't read back."""
        try:
            reader = BoardReader(self.rig, self.views)
        except BadInput as refusal:
            return _Learnt(None, str(refusal))
        for position, picture in self.views:
            seen, why, _ = reader.read(picture, len(position))
            if seen != position:
                fault = f"The picture that was taught as {self.spelt(position)} can't be read."
                return _Learnt(reader, f"{fault} {why} Teach it again, or forget it.")
        return _Learnt(reader, "")
