"""`Appearance` knows the empty board and the discs' colours, and finds what is neither."""

from collections.abc import Sequence

import cv2
import numpy as np

from controller.camera.alignment import detail
from controller.camera.pictures import Array, Picture

_TINT_SPREAD = 0.04  # how far light and shade move a tint
_STEPS = 128  # of each share, in the tables of tints
_OFF_BOARD, _OFF_DISC = 0.045, 0.12  # how far a tint may be from what it should be
_OFF_GRAIN = 0.012  # and where the board's pattern has gone too
_DARKEST, _BRIGHTEST = 0.42, 1.9  # beside the taught board. Shadows lie between.


def _smoothed(window: Picture) -> Array:
    return cv2.GaussianBlur(window.astype(np.float32), (3, 3), 0) + 6  # Black has no tint.


def _grey(colours: Array) -> Array:
    return cv2.transform(colours, np.full((1, 3), 1 / 3, np.float32))


def _tints(colours: Array) -> Array:
    """Return the shares of blue and of red, which shade hardly changes, as complex numbers."""
    blue, green, red = cv2.split(colours)
    total = blue + green + red
    return cv2.merge([blue / total, red / total]).view(np.complex64)[..., 0]


class Appearance:
    """All its arrays are the size of the window."""

    def __init__(
        self,
        windows: Sequence[Picture],
        covered: Sequence[Array],
        faces: Sequence[Sequence[Array]],
        watched: Array,
    ) -> None:
        """For each view, `covered` masks its stacks, and `faces` indexes each disc's pixels."""
        self.watched = watched > 0
        self._plain = np.flatnonzero(self.watched & ~np.any(covered, axis=0))[::7]
        self._board = _smoothed(windows[0])
        views = np.array([self.balanced(window) for window in windows])
        # The brightest view of each part is the one with no shadow on it.
        brightness = [
            np.where(mask, -1, cv2.blur(_grey(view), (7, 7)))
            for view, mask in zip(views, covered, strict=True)
        ]
        self._board = np.take_along_axis(views, np.argmax(brightness, axis=0)[None, ..., None], 0)[
            0
        ]
        self.known = ~np.all(covered, axis=0)
        self._board_tints, self._board_grey = _tints(self._board), _grey(self._board)
        self._board_detail = detail(self._board_grey)
        # Grain is a pattern over a wide area, unlike the edge of a shadow, which may move.
        patterned = cv2.blur(self._board_detail**2, (11, 11)) > 0.3
        self._grained = _wider_than(41, patterned)
        tints = [_tints(view).ravel() for view in views]
        self._tints = np.full(len(faces[0]), np.nan, np.complex64)
        for disc, pixels in enumerate(zip(*faces, strict=True)):
            if len(seen := np.hstack([tint[at] for tint, at in zip(tints, pixels, strict=True)])):
                self._tints[disc] = np.median(seen.real) + 1j * np.median(seen.imag)
        shares = (np.arange(_STEPS) + 0.5) / _STEPS
        likeness = _likeness((shares[:, None] + 1j * shares).ravel() - self._tints[:, None])
        self._likeness = np.nan_to_num(likeness).astype(np.float32)
        self._rivals = np.array(
            [
                np.delete(self._likeness, disc, 0).max(axis=0, initial=0)
                for disc in range(len(likeness))
            ]
        )

    @property
    def board(self) -> Picture:
        return (self._board - 6).clip(0, 255).astype(np.uint8)

    def balanced(self, window: Picture) -> Array:
        """Return the colours as they would be in the taught light."""
        colours = _smoothed(window)
        ratios = self._board.reshape(-1, 3)[self._plain] / colours.reshape(-1, 3)[self._plain]
        return cv2.transform(colours, np.diag(np.median(ratios, axis=0)))

    def colour_maps(self, colours: Array) -> Array:
        """Return a map for each disc: 1 on its tint, -1 on another's or the board's, 0 on both."""
        tints = _tints(colours)
        entries = (tints.real * _STEPS).astype(np.intp) * _STEPS + (tints.imag * _STEPS).astype(
            np.intp
        )
        maps = self._likeness.take(entries, axis=1, mode="clip")
        rivals = self._rivals.take(entries, axis=1, mode="clip")
        maps -= np.maximum(rivals, _likeness(tints - self._board_tints), out=rivals)
        maps[np.isnan(self._tints)] = 0
        return np.asarray(maps)

    def as_taught(self, colours: Array, masks: Sequence[Array]) -> list[float]:
        """Return how like the empty board's the pattern in each mask is, from -1 to 1."""
        now = detail(_grey(colours))
        pairs = [(now[mask > 0], self._board_detail[mask > 0]) for mask in masks]
        return [float(a @ b / np.sqrt((a @ a) * (b @ b) + 1e-6)) for a, b in pairs]

    def foreign(self, colours: Array, discs: Array, unsure: Array) -> Array:
        """Mask what is neither board nor disc. `discs` has each pixel's disc from 1, or 0."""
        tints, grey, bare = _tints(colours), _grey(colours), (discs == 0) & self.known
        expected = np.where(
            bare, self._board_tints, np.append(np.complex64(np.nan), self._tints).take(discs)
        )
        stained = abs(tints - expected) > np.where(bare, _OFF_BOARD, _OFF_DISC)
        light = grey / self._board_grey
        # A hand can be the colour of wood, but it hides the grain.
        kept = cv2.blur(detail(grey) * self._board_detail * bare, (15, 15))
        wanted = cv2.blur(self._board_detail**2 * bare, (15, 15))
        gone = bare & (kept < 0.25 * wanted)
        # A peg's shadow that has moved is narrower than a palm, and has less tint than a finger.
        shifts = cv2.blur((tints - self._board_tints)[..., None].view(np.float32), (5, 5))
        tinted = abs(shifts.view(np.complex64)[..., 0]) > _OFF_GRAIN
        smoothed = _wider_than(25, gone & self._grained & (wanted > 0.3))
        smoothed |= _wider_than(9, gone & tinted & (wanted > 0.12))
        changed = stained | (bare & (smoothed | (light < _DARKEST) | (light > _BRIGHTEST)))
        return np.asarray(changed & (unsure == 0), np.uint8)


def _wider_than(pixels: int, mask: Array) -> Array:
    square = np.ones((pixels, pixels), np.uint8)
    return cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, square) > 0


def _likeness(differences: Array) -> Array:
    return np.asarray(np.exp(abs(differences) ** 2 / np.float32(-2 * _TINT_SPREAD**2)))
