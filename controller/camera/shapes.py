"""`SetShape` says where the pegs and discs are in space, as the camera needs to know it."""

from collections.abc import Iterator

import numpy as np

from controller.camera.pictures import Array
from controller.errors import BadInput
from controller.puzzle import Position
from controller.rig import Rig
from controller.rig.layout import outer_pegs, peg_axes_of

MOST_DISCS = 10


def require_readable(rig: Rig) -> None:
    """Refuse a set that the camera can't read, wherever it stands."""
    if rig.flat or not rig.board.peg_height:
        kind = "a flat game" if rig.flat else "stacks with no pegs"
        raise BadInput(
            f"{rig.source.locate('board.peg_height')}: the camera can't read {kind}, because it "
            "finds its place by the pegs.\nPlay without a camera, and delete any `camera:` block."
        )
    if len(rig.discs.diameters) > MOST_DISCS:
        raise BadInput(
            f"{rig.source.locate('discs.diameters')}: the camera reads at most {MOST_DISCS} "
            "discs.\nList only those that you play with, or play without a camera."
        )


class SetShape:
    """Pegs and discs count from 0 here, and lengths from the middle of the pegs' feet."""

    def __init__(self, rig: Rig) -> None:
        require_readable(rig)
        axes = list(peg_axes_of(rig).values())
        self.names = tuple(rig.pegs)
        feet = np.array([axis.foot for axis in axes])
        self.middle = feet.mean(axis=0)  # in the machine's coordinates
        self.feet = feet - self.middle
        self.outer_pegs = [self.names.index(name) for name in outer_pegs(rig)]
        self.leans = np.array([(axis.lean_x, axis.lean_y, 1.0) for axis in axes])
        self.peg_height = rig.board.peg_height
        self.peg_radius = rig.board.peg_diameter / 2
        self.radii = np.array(rig.discs.diameters) / 2
        self.thicknesses = np.array([rig.discs.thickness_of(n + 1) for n in range(len(self.radii))])
        self.hole_radius = max(rig.discs.hole / 2, self.peg_radius)
        self.gap, self.hub_radius = rig.discs.gap, rig.discs.hub / 2

    @property
    def tops(self) -> Array:
        return np.asarray(self.feet + self.leans * self.peg_height)

    @property
    def play(self) -> float:
        """How far from its peg's axis a disc's centre can lie."""
        return self.hole_radius - self.peg_radius

    def on_axis(self, peg: int, height: float) -> Array:
        return np.asarray(self.feet[peg] + self.leans[peg] * height)

    def seats(self, position: Position) -> Iterator[tuple[int, int, float]]:
        """Yield each disc, its peg and the height of its underside, from the largest up."""
        heights = [0.0] * len(self.names)
        for disc in reversed(range(len(position))):
            peg = self.names.index(position[disc])
            yield disc, peg, heights[peg]
            heights[peg] += float(self.thicknesses[disc])


def circle(centre: Array, radius: float, count: int = 32) -> Array:
    """Return points round a level circle."""
    angles = np.arange(count) * (2 * np.pi / count)
    return np.asarray(centre + radius * np.stack([np.cos(angles), np.sin(angles), 0 * angles], -1))
