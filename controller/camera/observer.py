"""`CameraObserver` is a game's observer: it joins a source of pictures to the reader."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

import cv2

from controller.camera.pictures import Picture, is_unchanged
from controller.camera.reader import BoardReader
from controller.camera.source import PictureSource, Webcam
from controller.files import create_numbered
from controller.geometry import Point
from controller.motion.steps import Line
from controller.puzzle import Position
from controller.puzzle.sighting import Sighting
from controller.rig import Rig

MOST_SAVED = 20  # pictures, so that an exhibit never fills its disk

_Result = TypeVar("_Result")
Looking = Generator[None, None, _Result]  # yields until it has its result


class Worker(Protocol):
    def __call__(self, work: Callable[[], _Result]) -> Looking[_Result]:
        """Do the work on a picture, without holding up the machine."""


class CameraObserver:
    """It gives a position only if two fresh pictures both show it."""

    def __init__(
        self, source: PictureSource, reader: BoardReader, worker: Worker, folder: Path | None
    ) -> None:
        self._source, self._reader, self._worker, self._folder = source, reader, worker, folder
        self._last: Picture | None = None

    def look(self, discs: int) -> Looking[Sighting]:
        return self.look_past((), discs)

    def look_past(self, path: Sequence[Line], discs: int) -> Looking[Sighting]:
        pictures, read = self._source.pictures(), partial(self._reader.read, discs=discs, path=path)
        earlier = yield from self._next(pictures)
        first = yield from self._worker(partial(read, earlier))
        if first.position is None:
            return first
        picture = yield from self._next(pictures)
        if is_unchanged(picture, earlier):
            return first
        second = yield from self._worker(partial(read, picture))
        if second.position not in (None, first.position):
            return Sighting(None, "The discs are moving.")
        return second

    def find_tool(
        self, position: Position, peg: str, tip: Point, opening: float
    ) -> Looking[str | None]:
        picture = yield from self._next(self._source.pictures())
        find = partial(self._reader.peg_with_tool, picture, position, peg, tip, opening)
        return (yield from self._worker(find))

    def save_picture(self) -> str:
        if self._last is None or (folder := self._folder) is None:
            return ""
        stem, data = f"camera-{datetime.now():%Y%m%d-%H%M%S}", cv2.imencode(".png", self._last)[1]
        try:
            older = sorted(folder.glob("camera-*.png"), key=lambda path: path.stat().st_mtime)
            for path in older[: 1 - MOST_SAVED]:
                path.unlink()
            return str(create_numbered(lambda n: folder / f"{stem}{n}.png", "_", data.tobytes()))
        except OSError:  # The reason for stopping matters more than its picture.
            return ""

    def _next(self, pictures: Iterator[Picture | None]) -> Looking[Picture]:
        while (picture := next(pictures)) is None:
            yield
        self._last = picture
        return picture


@contextmanager
def watching(rig: Rig, source: str, folder: Path) -> Iterator[CameraObserver]:
    """Open the camera, and fail now if it is untaught or gives no picture."""
    reader = BoardReader(rig)
    with closing(Webcam(source)) as webcam, ThreadPoolExecutor(1) as thread:

        def on_thread(work: Callable[[], _Result]) -> Looking[_Result]:
            reading = thread.submit(work)
            while not reading.done():
                yield
            return reading.result()

        webcam.picture()
        yield CameraObserver(webcam, reader, on_thread, folder)
