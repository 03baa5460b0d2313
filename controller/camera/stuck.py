"""These functions look for a disc above its seat: caught on its peg, or still in the tool.

Its shadow can pass for a seated disc, so it isn't enough that a seated one seems to be there.
"""

import cv2
import numpy as np

from controller.camera.appearance import Appearance
from controller.camera.edges import direction_of, edge_maps
from controller.camera.outlines import PART, Seat, SetInView, paint
from controller.camera.pictures import Array
from controller.camera.shapes import circle
from controller.camera.stacks import Stack, costs_of

_POINTS = 36  # round each rim
_STEP = 1.5  # pixels between the places that are tried
_COST = 0.2  # of finding no edge at a point
_LASTING = 0.4  # of a clear edge
_HELD_OFF_AXIS = 4.0  # millimetres, by which a tool may be out
_PLAINLY_SEATED = 0.07  # of a perfect score. A held disc's shadow has scored 0.04.


def lasting_edges(appearance: Appearance) -> Array:
    """Mask, for each direction, the edges that the empty board has too, such as its far side."""
    known = cv2.erode(appearance.known.astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
    return np.asarray((edge_maps(appearance.board) > _LASTING) & known)


def stuck_score(seen: SetInView, maps: Array, lasting: Array, stack: Stack) -> float:
    """Return how well the top disc, if stuck, would fit the edges that nothing else explains."""
    shape, (disc, peg, low) = seen.shape, stack.found[0].seat
    thickness = shape.thicknesses[disc]
    low, high = low + thickness, max(shape.peg_height, low + thickness) + thickness
    rims, shown = _rims(seen, disc, shape.on_axis(peg, (low + high) / 2))
    first, last = (seen.project(shape.on_axis(peg, height) + rims) for height in (low, high))
    middle = (first + last) / 2
    along = (np.roll(middle, 1, axis=2) - np.roll(middle, -1, axis=2)) / 2
    weights = (np.linalg.norm(along, axis=-1) * shown).astype(np.float32).reshape(len(rims), -1)
    layers = direction_of(along[..., 1], -along[..., 0]) * np.int32(maps[0].size)
    rise = (last - first).mean(axis=(0, 1, 2))
    shares = np.linspace(0, 1, 2 + int(np.hypot(*rise) / _STEP), dtype=np.float32)
    path = first.astype(np.float32) + shares.reshape(-1, 1, 1, 1, 1) * (last - first).astype(
        np.float32
    )
    at, explained, best = seen.flat(path), _explained(seen, stack), 0.0
    # Sliding along the peg covers one way across the picture, and these steps cover the other.
    step = seen.size[0] if abs(rise[0]) > abs(rise[1]) else 1
    for aside in (-3, -1, 0, 1, 3):
        moved = (at + aside * step).astype(np.intp)
        entries = moved + layers
        counts = (explained.take(moved, mode="clip") == 0) & ~lasting.take(entries, mode="clip")
        gains = (maps.take(entries, mode="clip") - _COST) * counts
        best = max(
            best,
            float(np.einsum("htp,tp->ht", gains.reshape(len(at), len(rims), -1), weights).max()),
        )
    return best


def may_be_lifted(seen: SetInView, maps: Array, stack: Stack) -> bool:
    """Return whether the top disc fits nearly as well if it is one or two thicknesses higher.

    There it shares a rim with a seated disc, so `stuck_score` has too little left over to go by.
    """
    shape, (disc, peg, low) = seen.shape, stack.found[0].seat
    offsets = seen.offsets(peg, 1.5, 1.2)
    offsets = offsets[np.linalg.norm(offsets, axis=1) <= _HELD_OFF_AXIS]
    best = 0.0
    for lift in np.linspace(0.9, 1.9, 6) * shape.thicknesses[disc]:
        samples = seen.samples(Seat(disc, peg, low + lift))
        entries = seen.flat(samples.moved(offsets)) + samples.layers * maps[0].size
        gains = maps.take(entries, mode="clip") - costs_of(samples)
        best = max(best, float((gains @ samples.weights).max()))
    return bool(stack.found[0].score - best < _PLAINLY_SEATED * stack.found[0].visible.sum())


def _rims(seen: SetInView, disc: int, place: Array) -> tuple[Array, Array]:
    """Return both rims at each tilt, from the disc's middle, and which of their points show."""
    shape, thickness = seen.shape, seen.shape.thicknesses[disc]
    # A disc tilts until both ends of its hole touch the peg.
    diagonal = np.hypot(2 * shape.hole_radius, thickness)
    most = np.arccos(2 * shape.peg_radius / diagonal) - np.arctan2(thickness, 2 * shape.hole_radius)
    axes = np.vstack([np.zeros(3), circle(np.zeros(3), most, 20), circle(np.zeros(3), most / 2, 8)])
    turns = np.array([cv2.Rodrigues(axis)[0].T for axis in axes])
    outwards, ups = circle(np.zeros(3), 1, _POINTS) @ turns, turns[:, None, 2]
    faces = np.stack([ups, -ups], axis=1)
    wall, sight = thickness - shape.gap - 2 * seen.rounding, seen.pose.eye - place
    rims = outwards[:, None] * shape.radii[disc] + faces * wall / 2
    return rims, (faces @ sight > 0) | (outwards[:, None] @ sight > 0)


def _explained(seen: SetInView, stack: Stack) -> Array:
    mask = seen.blank()
    for found in reversed(stack.found):
        paint(mask, found.pixels, 0)
        lines = [
            cv2.convexHull(np.rint(pixels).astype(np.int32))
            for pixels in (found.pixels, found.pixels[PART == "top"])
        ]
        cv2.polylines(mask, lines, True, (1,), 4)
    return mask
