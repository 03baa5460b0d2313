"""Works out where a rig's pegs stand, for the planner and the simulated table alike."""

from collections.abc import Callable, Collection
from math import dist, hypot
from typing import NamedTuple

from controller.geometry import Point
from controller.rig import Rig
from controller.rig.fields import Place
from controller.rig.schema import Board, Peg

_BORDER = 10.0  # how far the board is taken to reach beyond the largest disc


class PegAxis(NamedTuple):
    """Describes one peg, or the place of a stack that has none."""

    name: str
    foot: Point
    lean_x: float  # sideways millimetres for each one upwards
    lean_y: float
    top: float
    radius: float  # 0 where there is no peg
    pad: float  # how far round the peg an uneven board is taken to be at the foot's height

    def at(self, z: float) -> tuple[float, float]:
        """Return where the axis is at this height."""
        rise = z - self.foot.z
        return self.foot.x + self.lean_x * rise, self.foot.y + self.lean_y * rise

    def point_at(self, z: float) -> Point:
        return Point(*self.at(z), z)

    @property
    def lean(self) -> float:
        return hypot(self.lean_x, self.lean_y)


class Outline(NamedTuple):
    """Bounds the board from above, taking it to reach a little beyond the largest disc."""

    left: float
    right: float
    near: float
    far: float

    def distance(self, x: float, y: float) -> float:
        return hypot(max(self.left - x, x - self.right, 0), max(self.near - y, y - self.far, 0))


def swap_if_flat(rig: Rig, point: Point) -> Point:
    """Swap Y and Z in a flat game, which is planned as if it stood up. This undoes itself."""
    return Point(point.x, point.z, point.y) if rig.flat else point


def point_of(rig: Rig, place: Place) -> Point:
    """Return a place from the rig in the planner's coordinates."""
    return swap_if_flat(rig, Point(place.x, place.y, place.z))


def play_of(rig: Rig) -> float:
    """Return how far a disc's centre can lie from the axis of an upright peg."""
    return (rig.discs.hole - rig.board.peg_diameter) / 2


def border_of(rig: Rig) -> float:
    """Return how far the board is taken to reach round each peg."""
    return rig.discs.diameters[-1] / 2 + _BORDER


def outline_of(rig: Rig) -> Outline:
    xs, ys, _ = zip(*(point_of(rig, peg) for peg in rig.pegs.values()), strict=True)
    border = border_of(rig)
    return Outline(min(xs) - border, max(xs) + border, min(ys) - border, max(ys) + border)


def top_of_set(rig: Rig) -> float:
    """Return the height of the highest peg, or of a full tower on any peg if that is higher.

    It takes no account of the tool, whose hand may hang below its tip.
    """
    tower = sum(map(rig.discs.thickness_of, range(1, len(rig.discs.diameters) + 1)))
    tall = max(rig.board.peg_height, tower)
    return max(
        max(point_of(rig, peg).z + tall, point_of(rig, peg.top or peg).z)
        for peg in rig.pegs.values()
    )


def outer_pegs(rig: Rig) -> list[str]:
    """Return the pegs furthest from the middle: the ends of a row, or all those of a ring."""
    xs, ys = zip(*((peg.x, peg.y) for peg in rig.pegs.values()), strict=True)
    middle = sum(xs) / len(xs), sum(ys) / len(ys)
    out = {name: dist((peg.x, peg.y), middle) for name, peg in rig.pegs.items()}
    return [name for name in out if out[name] >= 0.8 * sorted(out.values())[-2]]


def taper_length(board: Board) -> float:
    """Return how far down a peg its taper runs, so that a disc slides off the slope."""
    return min(3 * board.peg_taper, board.peg_height / 2)


def peg_axes_of(rig: Rig) -> dict[str, PegAxis]:
    height = rig.board.peg_height
    radius = rig.board.peg_diameter / 2 if height else 0.0
    # However the board steps between two pegs, it must leave room for the largest disc.
    room = rig.discs.diameters[-1] / 2 + rig.clearance + 2
    feet = {name: point_of(rig, peg) for name, peg in rig.pegs.items()}
    peg_axes = {}
    for name, foot in feet.items():
        lean_x = lean_y = 0.0
        top = foot.z + height
        if taught := rig.pegs[name].top:
            end = point_of(rig, taught)
            rise = end.z - foot.z
            lean_x, lean_y = (end.x - foot.x) / rise, (end.y - foot.y) / rise
            top = max(top, end.z) if height else top
        spacing = min(dist(foot.xy, feet[other].xy) for other in feet if other != name)
        pad = max(0.0, min(spacing / 2, spacing - room))
        peg_axes[name] = PegAxis(name, foot, lean_x, lean_y, top, radius, pad)
    return peg_axes


def with_pegs_moved(
    rig: Rig, names: Collection[str], move: Callable[[Point], Point], decimals: int = 2
) -> Rig:
    def moved(place: Place) -> dict[str, float]:
        point = swap_if_flat(rig, move(point_of(rig, place)))
        return {axis: round(value, decimals) for axis, value in point._asdict().items()}

    pegs = {
        name: Peg.model_validate({**moved(peg), "top": peg.top and moved(peg.top)})
        for name, peg in rig.pegs.items()
        if name in names
    }
    return rig.model_copy(update={"pegs": rig.pegs | pegs})
