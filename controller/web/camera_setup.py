"""Serves the page on which the owner sets the camera up."""

import threading
import time
from base64 import b64encode
from collections import Counter
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

import cv2
from pydantic import TypeAdapter, ValidationError

from controller.camera.address import attached_cameras
from controller.camera.naming import landmark_of, peg_order
from controller.camera.overlay import overlay
from controller.camera.pictures import size_of
from controller.camera.setting_up import CameraSetup
from controller.errors import BadInput
from controller.puzzle import Position, parse_position
from controller.puzzle.sighting import Sighting
from controller.rig.schema import PegPixels
from controller.web.guard import GuardedHandler, GuardedServer
from controller.web.page import Json, as_json, build_camera_page

_CLICKS = TypeAdapter(dict[str, PegPixels])
_PICTURE_SECONDS = 0.5  # the longest that the page's poll waits for a new picture
_READING_SECONDS = 1.0  # between two readings, which leaves a small computer time for the page


class SetupServer(GuardedServer):
    """Turns the page's orders into a `CameraSetup`'s, one at a time, and its state into news."""

    def __init__(self, setup: CameraSetup, host: str, port: int) -> None:
        super().__init__(build_camera_page(), _Handler, host, port)
        self.saved = threading.Event()  # set once the page has been told
        self.backups: list[Path] | None = None
        self._setup, self._turn = setup, threading.Lock()
        self._reading: Json = {}
        self._read_at, self._is_read = 0.0, False

    def news(self, typed: str) -> Json:
        """Say how things stand. `typed` is the position that the owner means to teach next."""
        with self._turn:
            setup = self._setup
            is_due = setup.refresh(_PICTURE_SECONDS) and time.monotonic() > self._read_at
            if is_due or setup.camera_fault or not self._is_read:
                self._reading, self._is_read = self._read(), True
                self._read_at = time.monotonic() + _READING_SECONDS
            rig, picture, pose = setup.rig, setup.picture, setup.pose
            drawn: Position = ()
            with suppress(BadInput):
                drawn = self._position(typed)[: len(rig.discs.diameters)] if typed else ()
            jpeg = b"" if picture is None else cv2.imencode(".jpg", picture)[1].tobytes()
            return {
                "rig": rig.source.name,
                "pegs": list(rig.pegs),
                "camera": setup.webcam.name if setup.webcam else "",
                "cameras": self._cameras(),
                "cameraFault": setup.camera_fault,
                "picture": b64encode(jpeg).decode(),
                "size": None if picture is None else size_of(picture),
                "marks": _CLICKS.dump_python(setup.settings.pegs),
                "pegOrder": peg_order(rig),
                "sideQuestion": landmark_of(rig).question,
                "side": setup.side,
                "sideFault": setup.side_fault,
                "named": setup.is_named,
                "fitted": pose is not None,
                "markFault": setup.click_fault,
                "lines": [line._asdict() for line in overlay(rig, pose, drawn)] if pose else [],
                "stacks": {
                    peg: [d for d in range(len(drawn), 0, -1) if drawn[d - 1] == peg]
                    for peg in rig.pegs
                },
                "taught": [setup.spelt(view.position) for view in setup.views],
                "wanted": [setup.spelt(position) for position in setup.wanted()],
                "teachingFault": setup.teaching_fault,
                "ready": setup.is_ready,
                **self._reading,
            }

    def obey(self, order: dict[str, Any]) -> Json:
        with self._turn:
            setup = self._setup
            match order:
                case {"do": "choose", "source": str(source)}:
                    setup.choose(source)
                case {"do": "mark", "pegs": pegs}:
                    try:
                        setup.mark(_CLICKS.validate_python(pegs))
                    except ValidationError:
                        raise BadInput("Give each peg's foot and top, in pixels.") from None
                case {"do": "side", "side": str(side)}:
                    setup.say_side(side)
                case {"do": "teach", "position": str(typed)}:
                    setup.teach(self._position(typed))
                case {"do": "forget", "position": str(typed)}:
                    setup.forget(self._position(typed))
                case {"do": "save"}:
                    self.backups = setup.save()
                case _:
                    raise BadInput("The orders are choose, mark, side, teach, forget and save.")
            self._is_read = False
            return {}

    def linger(self) -> None:
        """Let a save finish. The turn is kept, so that no thread is in OpenCV as Python exits."""
        self._turn.acquire()

    def _read(self) -> Json:
        setup = self._setup
        sighting = None if setup.camera_fault else setup.sighting()
        seen, why, _ = sighting or Sighting(None, setup.camera_fault)
        return {
            "advice": setup.advice(),
            "seen": None if seen is None else setup.spelt(seen),
            "why": why,
        }

    def _position(self, typed: str) -> Position:
        return parse_position(typed, tuple(self._setup.rig.pegs))

    @staticmethod
    def _cameras() -> list[Json]:
        """List this computer's. A name outlasts a number, so it is the source if it is unique."""
        cameras = attached_cameras()
        uses = Counter(name.casefold() for _, name in cameras)
        return [
            {"name": name, "source": name}
            if uses[name.casefold()] == 1
            else {"name": f"{name} ({number})", "source": str(number)}
            for number, name in cameras
        ]


class _Handler(GuardedHandler):
    server: SetupServer

    def obey(self, order: dict[str, Any]) -> Json:
        return self.server.obey(order)

    def do_GET(self) -> None:
        if not self._admit("/", "/news"):
            return
        if self.path.startswith("/news"):
            news = self.server.news(self._parameter("position"))
            self._reply(HTTPStatus.OK, as_json(news), "application/json")
        else:
            self._reply(HTTPStatus.OK, self.server.page.html, "text/html")

    def do_POST(self) -> None:
        try:
            super().do_POST()
        finally:
            if self.server.backups is not None:
                self.server.saved.set()
