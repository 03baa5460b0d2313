"""`fit_pose` works out where the camera is, from where the owner clicked the pegs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.optimize import least_squares

from controller.camera.pictures import Array
from controller.camera.shapes import SetShape
from controller.errors import BadInput
from controller.rig import Rig

CLICK_ERROR = 1.5  # pixels, in a picture 640 wide
_USUAL_FOCAL = 0.85  # picture widths, which is a lens of 61 degrees
_WORST_CLICKS = 0.07  # of the distance between the outer pegs


@dataclass(frozen=True, eq=False)
class CameraPose:
    """A pose takes points of a `SetShape` to pixels."""

    # A rotation vector, a translation, the log of the focal length in widths, and the distortion.
    numbers: Array
    size: tuple[int, int]

    @cached_property
    def rotation(self) -> Array:
        return np.asarray(cv2.Rodrigues(self.numbers[:3])[0])

    @cached_property
    def eye(self) -> Array:
        """The camera's place."""
        return np.asarray(-self.rotation.T @ self.numbers[3:6])

    @property
    def focal(self) -> float:
        return float(np.exp(self.numbers[6]) * max(self.size))

    def project(self, points: Array) -> Array:
        seen = points @ self.rotation.T + self.numbers[3:6]
        flat = seen[..., :2] / np.maximum(seen[..., 2:], 1e-3)
        spread = np.minimum((flat * flat).sum(axis=-1, keepdims=True), 1)
        middle = (np.array(self.size) - 1) / 2
        return np.asarray(flat * (1 + self.numbers[7] * spread) * self.focal + middle)

    def elevation(self, point: Array) -> float:
        """Return how many degrees above this point the camera is."""
        x, y, z = self.eye - point
        return float(np.degrees(np.arctan2(z, np.hypot(x, y))))

    def scale(self, point: Array) -> float:
        """Return the pixels to a millimetre at this point."""
        return self.focal / max(float(self.rotation[2] @ point + self.numbers[5]), 1e-3)

    def oddness(self) -> Array:
        """Return how unusual the lens is, in standard deviations."""
        return np.array([(self.numbers[6] - np.log(_USUAL_FOCAL)) / 0.3, self.numbers[7] / 0.08])


def clicks_of(rig: Rig) -> Array:
    """Return the pixels of every peg's foot, and then of every top."""
    if not rig.camera or not rig.camera.pegs:
        raise BadInput(
            f"{rig.source.locate('camera')}: the rig doesn't say where the pegs are in the "
            "camera's picture.\nRun `hanoi-arm calibrate RIG --camera`, or fill in `camera.pegs`."
        )
    pegs = [rig.camera.pegs[name] for name in rig.pegs]
    return np.array([peg.foot for peg in pegs] + [peg.top for peg in pegs])


def fit_pose(rig: Rig, size: tuple[int, int]) -> CameraPose:
    """Return the pose that best fits `camera.pegs`, in a picture of this width and height."""
    shape, clicks = SetShape(rig), clicks_of(rig)
    where = rig.source.locate("camera.pegs")
    if (clicks < 0).any() or (clicks > size).any():
        raise BadInput(
            f"{where}: a peg lies outside this picture, which is {size[0]} x {size[1]}.\n"
            "Use pictures of the size in which the pegs were clicked, or click them again."
        )
    points = np.vstack([shape.feet, shape.tops])
    error = CLICK_ERROR * max(size) / 640

    def misfit(numbers: Array) -> Array:
        pose = CameraPose(numbers, size)
        below = min(pose.elevation(np.zeros(3)), 0)
        return np.hstack([(pose.project(points) - clicks).ravel() / error, pose.oddness(), below])

    # Pegs in a row look much the same from above and below, so one start is not enough.
    starts = sorted(_starts(points, clicks, size), key=lambda n: float(np.sum(misfit(n) ** 2)))
    fits = [least_squares(misfit, start, x_scale="jac").x for start in starts[:4]]
    pose = CameraPose(min(fits, key=lambda n: float(np.sum(misfit(n) ** 2))), size)
    worst = np.linalg.norm(pose.project(points) - clicks, axis=1).max()
    span = np.linalg.norm(np.ptp(clicks[: len(shape.feet)], axis=0))
    # Pegs on an arc that are marked in reverse can be fitted, by a camera that stands among them.
    is_outside = np.linalg.norm(pose.eye) > np.linalg.norm(shape.feet, axis=1).max()
    if not (worst < _WORST_CLICKS * span and is_outside):
        raise BadInput(
            f"{where}: no camera would see the rig's pegs at these places.\nClick each peg's foot "
            "and top again, in order, and check `pegs` and `board.peg_height`."
        )
    return pose


def _starts(points: Array, clicks: Array, size: tuple[int, int]) -> list[Array]:
    """Return poses from all round the board, each turned and moved to suit the clicks."""
    target = (clicks - (np.array(size) - 1) / 2) @ (1, 1j) / (_USUAL_FOCAL * max(size))
    centred, starts = target - target.mean(), []
    for up in np.radians([15, 40, 65, 88]):
        for around in np.radians(np.arange(0, 360, 30)):
            ahead = -np.array(
                [np.cos(around) * np.cos(up), np.sin(around) * np.cos(up), np.sin(up)]
            )
            right = np.array([-np.sin(around), np.cos(around), 0])
            down = np.cross(ahead, right)
            flat = (points - points.mean(axis=0)) @ (right + 1j * down)
            turn = np.vdot(flat, centred) / np.vdot(flat, flat) + 1e-9
            across = (right + 1j * down) * turn / abs(turn)
            rotation = np.array([across.real, across.imag, ahead])
            middle = np.array([target.mean().real, target.mean().imag, 1]) / abs(turn)
            shift = middle - rotation @ points.mean(axis=0)
            starts.append(
                np.hstack([cv2.Rodrigues(rotation)[0].ravel(), shift, np.log(_USUAL_FOCAL), 0])
            )
    return starts


def slopes_of(function: Callable[[Array], Array], at: Array) -> Array:
    """Return how each of the function's values changes with each of its arguments."""
    here = function(at)
    return np.stack([(function(at + step) - here) * 1e5 for step in np.eye(len(at)) * 1e-5], 1)
