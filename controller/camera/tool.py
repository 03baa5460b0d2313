"""`ToolInView` says where in the picture the machine's tool is, given where it was sent."""

from collections.abc import Sequence
from math import dist

import cv2
import numpy as np

from controller.camera.outlines import SetInView, paint
from controller.camera.pictures import Array
from controller.camera.shapes import circle
from controller.geometry import Point, Pose, distance_to_segment, spaced
from controller.motion.steps import Line
from controller.registry import mechanism_of
from controller.rig import Rig
from controller.simulator.solids import Box, solids_of

# A real tool is a little way from where it was sent, and has screws, servos and wires that the rig
# doesn't describe. These are the millimetres allowed for that, round a finger and round the hand.
_ROUND_FINGER, _ROUND_HAND = 7.0, 14.0
_STEP = 5.0  # between the places on a path that are tried
_COARSE = 4  # pixels each way, which count as one while places are compared
_PLAINLY_THERE = 0.3  # of the tool's outline must have changed
_FEWEST_PIXELS = 150  # of the tool must be in the window, for it to be looked for


class ToolInView:
    """Its masks are the size of the window. `changed` masks what is neither board nor disc."""

    def __init__(self, rig: Rig, seen: SetInView) -> None:
        self._gripper, self._seen = rig.gripper, seen
        self._heading = mechanism_of(rig).heading

    def region(self, path: Sequence[Line], changed: Array) -> Array:
        """Mask the tool and a margin, at the one place on its path that best explains the change.

        A frame comes late by an unknown time, so the picture must say how far the tool had got.
        """
        gains = cv2.blur(changed.astype(np.float32), (_COARSE,) * 2)[::_COARSE, ::_COARSE] - 0.3

        def merit(place: tuple[Point, float]) -> float:
            return float(gains[self._mask(self._solids(*place), _COARSE) > 0].sum())

        places = [
            (start.towards(end, share), first + (last - first) * share)
            for start, end, first, last in path
            for share in spaced(0, 1, _STEP / max(dist(start, end), _STEP))
        ]
        return self._mask(self._solids(*max(places, key=merit), with_margin=True))

    def comes_by(self, path: Sequence[Line], peg: int) -> bool:
        """Return whether the tool is over the peg's discs anywhere on its path."""
        shape = self._seen.shape
        x, y, _ = shape.feet[peg] + shape.middle
        return any(
            distance_to_segment((x, y), line.start.xy, line.end.xy) < shape.radii[-1]
            for line in path
        )

    def peg_seen_at(self, peg: int, tip: Point, opening: float, changed: Array) -> int | None:
        """Return the peg by which the picture has a tool that was sent to this one, if it is plain.

        Pegs that were marked under each other's names turn the whole scene about its middle.
        """
        feet, solids = self._seen.shape.feet @ (1, 1j, 0), self._solids(tip, opening)
        shares = {}
        for other in self._seen.shape.outer_pegs:
            turn = cv2.Rodrigues(np.array([0, 0, np.angle(feet[other] / feet[peg])]))[0]
            inside = changed[self._mask([points @ turn.T for points in solids]) > 0]
            shares[other] = inside.sum() / max(inside.size, _FEWEST_PIXELS)
        best, second, *_ = sorted(shares, key=lambda other: -shares[other])
        return best if shares[best] > max(_PLAINLY_THERE, 2 * shares[second]) else None

    def _solids(self, tip: Point, opening: float, with_margin: bool = False) -> list[Array]:
        """Return the corners of each part of the tool, in the set's coordinates."""
        pose, solids = Pose(*tip, self._heading(tip.x, tip.y)), []
        turn = cv2.Rodrigues(np.array([0, 0, np.radians(pose.heading)]))[0]
        tallest = 0.4 * float(np.linalg.norm(self._seen.pose.eye))  # It stays before the camera.
        for solid in solids_of(self._gripper, opening):
            is_hand = solid.top - solid.bottom > tallest and self._gripper.kind in ("jaws", "fork")
            more = (_ROUND_HAND if is_hand else _ROUND_FINGER) * with_margin
            if isinstance(solid, Box):
                xs, ys = np.reshape(solid[3:], (2, 2)) + np.array([-more, more])
                plan = np.array([(x, y, 0) for x in xs for y in ys])
            else:
                plan = circle(np.array([solid.x, solid.y, 0]), solid.radius + more, 12)
            heights = solid.bottom - more, min(solid.top, solid.bottom + tallest) + more
            corners = np.vstack([plan + np.array([0, 0, z]) for z in heights])
            solids.append(corners @ turn.T + tip - self._seen.shape.middle)
        return solids

    def _mask(self, solids: list[Array], shrink: int = 1) -> Array:
        mask = np.ascontiguousarray(self._seen.blank()[::shrink, ::shrink])
        for corners in solids:
            paint(mask, self._seen.project(corners).clip(-1e4, 1e4) / shrink)
        return mask
