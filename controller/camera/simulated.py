"""`SimulatedCamera` shows the simulated table to the real reader, with a real camera's delays."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import TypeVar

from controller.camera.observer import CameraObserver, Looking
from controller.camera.pictures import Picture
from controller.camera.reader import BoardReader
from controller.camera.rendering import TableRenderer
from controller.camera.setting_up import positions_to_teach
from controller.camera.shapes import require_readable
from controller.camera.source import LATENCY_SECONDS
from controller.camera.taught import TaughtView
from controller.clock import Clock
from controller.rig import Rig
from controller.rig.schema import CameraSettings
from controller.simulator.recording import Snapshot, Watcher

FRAME_SECONDS = 1 / 15  # Webcams slow to this indoors.
READING_SECONDS = 0.15

_Result = TypeVar("_Result")


class SimulatedCamera:
    """It sets itself up as an owner would, whatever the rig's own `camera` block says."""

    def __init__(self, rig: Rig, really: Rig, clock: Clock, watcher: Watcher | None = None) -> None:
        """`watcher` is shown each snapshot too."""
        require_readable(rig)
        self._renderer = renderer = TableRenderer(really)
        self._clock, self._watcher = clock, watcher
        self._lately: deque[tuple[float, Snapshot]] = deque()
        views = [TaughtView(p, renderer.set_out(p)) for p in positions_to_teach(rig)]
        marked = rig.model_copy(update={"camera": CameraSettings(pegs=renderer.clicks())})
        self.observer = CameraObserver(self, BoardReader(marked, views), self._slowly, None)

    def see(self, snapshot: Snapshot) -> None:
        self._lately.append((self._clock.now(), snapshot))
        self._arriving()
        if self._watcher:
            self._watcher(snapshot)

    def pictures(self) -> Iterator[Picture | None]:
        yield from self._waiting(LATENCY_SECONDS + FRAME_SECONDS)
        while True:
            next_frame = self._clock.now() + FRAME_SECONDS
            yield self._renderer.picture(self._arriving())
            yield from self._waiting(next_frame - self._clock.now())

    def _arriving(self) -> Snapshot:
        """Return the table as it was when the frame that arrives now was taken."""
        taken = self._clock.now() - LATENCY_SECONDS
        while len(self._lately) > 1 and self._lately[1][0] <= taken:
            self._lately.popleft()
        return self._lately[0][1]

    def _slowly(self, work: Callable[[], _Result]) -> Looking[_Result]:
        yield from self._waiting(READING_SECONDS)
        return work()

    def _waiting(self, seconds: float) -> Iterator[None]:
        end = self._clock.now() + seconds
        while self._clock.now() < end:
            yield
