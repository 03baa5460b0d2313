"""`learn` works out from the taught views all that a reader needs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from controller.camera.alignment import Aligner, cut
from controller.camera.appearance import Appearance
from controller.camera.edges import edge_maps
from controller.camera.fitting import Match, fit_set
from controller.camera.outlines import ON_EDGE, SetInView, paint
from controller.camera.overlay import pixels_short
from controller.camera.pictures import Array, Picture, size_of
from controller.camera.pose import clicks_of, fit_pose
from controller.camera.shapes import SetShape, circle
from controller.camera.taught import TaughtView
from controller.errors import BadInput
from controller.puzzle import Position, format_position
from controller.rig import Rig

LEAST_LIKENESS = 0.15
_WIDEST = 600  # pixels across the set. A larger picture is shrunk.
_LARGEST = 150_000  # pixels in all
_BORDER = 24  # pixels round the set


class Learnt(NamedTuple):
    seen: SetInView
    aligner: Aligner
    appearance: Appearance
    slacks: list[float]  # pixels by which each peg may be out
    doubtful: set[int]  # the views in which a disc doesn't seem to be where it was said to be


def shrunk(picture: Picture, size: tuple[int, int]) -> Picture:
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def learn(rig: Rig, views: Sequence[TaughtView]) -> Learnt:
    _require_enough(SetShape(rig), [view.position for view in views])
    rough = _clicked(rig, size_of(views[0].picture))
    pictures = [shrunk(view.picture, rough.pose.size) for view in views]
    inside = cut(
        np.pad(np.ones(np.array(rough.pose.size[::-1]) - 2, np.uint8), 1), rough.corner, rough.size
    )
    first = cut(pictures[0], rough.corner, rough.size)
    usable = inside > covered(rough, views[0].position, 6)
    aligner, windows = Aligner(first, usable, rough.corner, rough.pose.focal), [first]
    for view, picture in zip(views[1:], pictures[1:], strict=True):
        window, likeness = aligner.align(picture)
        if likeness < LEAST_LIKENESS:
            raise BadInput(
                f"The taught view of {format_position(view.position, rough.shape.names)} doesn't "
                "match the first: the camera or the board has moved.\nTeach each position again."
            )
        windows.append(window)
    clicks = (
        (clicks_of(rig) + 0.5) * rough.pose.size / size_of(views[0].picture) - 0.5 - rough.corner
    )
    edges = [
        (view.position, edge_maps(window)) for view, window in zip(views, windows, strict=True)
    ]
    seen, matches = fit_set(rough, clicks, edges)
    stacks = [covered(seen, view.position, 3) for view in views]
    faces = [_faces(seen, [m for m in matches if m.view == n]) for n in range(len(views))]
    appearance = Appearance(windows, stacks, faces, _watched(seen) & inside)
    aligner = Aligner(
        appearance.board, appearance.known & (inside > 0), seen.corner, seen.pose.focal
    )
    # A peg is only as well known as the mean of the discs that were seen on it.
    counts = [sum(match.seat.peg == peg for match in matches) for peg in range(len(rig.pegs))]
    slacks = [min(3.5, 1.5 + seen.shape.play / np.sqrt(count)) if count else 4 for count in counts]
    doubtful = {
        m.view for m in matches if m.score < 0.05 * m.samples.weights @ (m.visible & ON_EDGE)
    }
    return Learnt(seen, aligner, appearance, slacks, doubtful)


def _require_enough(shape: SetShape, positions: list[Position]) -> None:
    if not any(positions):
        tower = format_position(shape.names[:1] * len(shape.radii), shape.names)
        raise BadInput(
            f"The camera has been taught no disc. Put the tower on {shape.names[0]}, and run "
            f"`hanoi-arm look RIG --teach {tower}`."
        )
    for peg in shape.names:
        if all(peg in position for position in positions):
            other = shape.names[0 if peg == shape.names[-1] else -1]
            tower = format_position([other] * len(shape.radii), shape.names)
            raise BadInput(
                f"The camera has not yet seen peg {peg} empty. Put the tower on {other}, and run "
                f"`hanoi-arm look RIG --teach {tower}`."
            )


def _clicked(rig: Rig, size: tuple[int, int]) -> SetInView:
    shape, pose = SetShape(rig), fit_pose(rig, size)
    tall = max(shape.peg_height, shape.thicknesses.sum()) + shape.thicknesses.max()
    rings = [
        circle(shape.on_axis(peg, height), radius + shape.play)
        for peg in range(len(shape.feet))
        for height, radius in ((0, shape.radii[-1] * 1.3), (tall, shape.radii[:2].max()))
    ]
    extent = np.ptp(pose.project(np.vstack(rings)), axis=0)
    # The time goes with the area, so that is cut too, while the discs have pixels to spare.
    quick = max(np.sqrt(_LARGEST / extent.prod()), 1.6 * pixels_short(shape, pose))
    shrink = min(1, _WIDEST / extent.max(), quick)
    pose = replace(pose, size=(round(size[0] * shrink), round(size[1] * shrink)))
    if pixels_short(shape, pose) > 2:
        raise BadInput(
            f"{rig.source.locate('camera.pegs')}: the discs are too small or too alike in the "
            "picture to be told apart.\nBring the camera nearer, and click the pegs again."
        )
    pixels = pose.project(np.vstack(rings))
    corner = np.floor(pixels.min(axis=0)) - _BORDER
    width, height = (pixels.max(axis=0) + _BORDER - corner).astype(int).tolist()
    return SetInView(shape, pose, corner, (width, height))


def covered(seen: SetInView, position: Position, grow: int) -> Array:
    """Mask wherever the discs of this position could be."""
    mask, shape = seen.blank(), seen.shape
    for disc, peg, height in shape.seats(position):
        top, radius = height + shape.thicknesses[disc], shape.radii[disc] + shape.play
        paint(mask, seen.column(peg, height, top, radius), grow=grow)
    return mask


def _faces(seen: SetInView, matches: list[Match]) -> list[Array]:
    faces = [np.zeros(0, int)] * len(seen.shape.radii)
    for match in matches:
        shown = match.visible & ~ON_EDGE & (match.samples.weights > 0)
        faces[match.seat.disc] = seen.flat(match.samples.moved(match.offset)[shown])
    return faces


def _watched(seen: SetInView) -> Array:
    """Mask the board along the row of pegs, and wherever a stack could stand in the picture."""
    shape, mask = seen.shape, seen.blank()
    pegs, reach = range(len(shape.feet)), shape.radii[-1] + shape.play
    paint(mask, np.vstack([seen.column(peg, 0, 0, 1.2 * reach) for peg in pegs]))
    for peg in pegs:
        tip = seen.column(peg, shape.peg_height, shape.peg_height, shape.radii[0] + shape.play)
        paint(mask, np.vstack([seen.column(peg, 0, shape.thicknesses[-1], reach), tip]))
    return mask
