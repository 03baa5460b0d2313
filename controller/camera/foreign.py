"""Stacks are believed only if they leave no hand or loose disc unexplained, and none is hidden."""

from collections.abc import Sequence

import cv2
import numpy as np

from controller.camera.appearance import Appearance
from controller.camera.judging import share_seen
from controller.camera.outlines import PART, SetInView, paint
from controller.camera.pictures import Array
from controller.camera.stacks import Stack

_LARGEST_PATCH = 0.3  # of the smallest disc's area in the picture
_WIDEST = 17.0  # the most radius that counts for that, or a finger would pass among large discs
_LEAST_SEEN_PAST = 0.4  # of the edges of a disc that the tool touches in the picture
_MOST_COVERED = 0.3  # of the board round an empty peg
_AS_TAUGHT = 0.3  # the likeness of an empty peg, or of the board round it


def foreign_pixels(
    seen: SetInView, appearance: Appearance, colours: Array, board: Sequence[Stack]
) -> Array:
    """Mask what is neither these stacks nor the empty board."""
    shape, discs, unsure = seen.shape, seen.blank(), seen.blank()
    for peg in np.argsort(-np.linalg.norm(shape.feet - seen.pose.eye, axis=1)).tolist():
        for found in reversed(board[peg].found):
            paint(discs, found.pixels, found.seat.disc + 1)
        for found in board[peg].found[:1]:
            paint(unsure, found.pixels[PART == "hole"], grow=2)
            paint(unsure, seen.peg_above(peg, found.seat.height), grow=2)
    unsure |= cv2.morphologyEx(discs, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return appearance.foreign(colours, discs, unsure)


def peg_by_patch(seen: SetInView, foreign: Array) -> int | None:
    """Return the peg nearest to the largest patch of the mask, unless that is small."""
    shape = seen.shape
    # Thin lines are only the edges of shadows, and the errors of rims.
    foreign = cv2.morphologyEx(foreign, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    _, _, sizes, middles = cv2.connectedComponentsWithStats(foreign)
    areas = sizes[1:, cv2.CC_STAT_AREA]
    radius = min(shape.radii[0], _WIDEST)
    smallest = seen.column(1, 0, shape.thicknesses[0], radius).astype(np.float32)
    if areas.max(initial=0) <= _LARGEST_PATCH * cv2.contourArea(cv2.convexHull(smallest)):
        return None
    patch = middles[1 + areas.argmax()]
    return int(np.linalg.norm(seen.project(shape.feet) - patch, axis=1).argmin())


def is_hidden(seen: SetInView, tool: Array, stack: Stack) -> bool:
    """Return whether a disc of the stack is not plain without the tool's pixels and edges."""
    for found in stack.found:
        shown = tool.take(seen.flat(found.pixels), mode="clip") == 0
        past = found._replace(evidence=found.evidence * shown)
        if not shown.all() and share_seen(past) < _LEAST_SEEN_PAST:
            return True
    return False


def is_plainly_empty(
    seen: SetInView, appearance: Appearance, colours: Array, tool: Array, peg: int
) -> bool:
    """Return whether the peg's foot is in view, so that the tool hides no spare disc there."""
    shape = seen.shape
    seat = paint(seen.blank(), seen.column(peg, 0, 0, 0.8 * shape.radii[-1]))
    shaft = paint(seen.blank(), seen.column(peg, 0, shape.peg_height / 2, shape.peg_radius), grow=3)
    is_covered = np.count_nonzero(tool & seat) > _MOST_COVERED * np.count_nonzero(seat)
    return not is_covered and max(appearance.as_taught(colours, [seat, shaft])) > _AS_TAUGHT
