"""Models the board, the pegs and the stacks as obstacles for the planner."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import ceil, hypot
from operator import add
from typing import NamedTuple

from controller.geometry import XY
from controller.motion.clearance import Obstacle
from controller.motion.falling import scatter_of
from controller.rig import Rig
from controller.rig.layout import PegAxis, outline_of, peg_axes_of

Stack = tuple[int, ...]  # discs from the bottom up
Stacks = Mapping[str, Stack]
OffCentre = Mapping[tuple[str, int], XY]  # by peg and disc, where a person has left one in its play

CENTRED: OffCentre = {}

_SLICE_LEAN = 0.5  # a leaning peg is cut into upright slices that each shift this far


class Group(NamedTuple):
    """Holds obstacles of one kind, from the bottom up, and one cylinder round them all."""

    hull: Obstacle
    members: tuple[Obstacle, ...]

    @classmethod
    def of(cls, members: Sequence[Obstacle]) -> "Group":
        first = members[0]
        radius = max(hypot(o.x - first.x, o.y - first.y) + o.radius for o in members)
        return cls(first._replace(radius=radius, top=members[-1].top), tuple(members))


class Pile(NamedTuple):
    """Holds everything at one peg (board, peg and discs), and a circle round it all."""

    peg: str
    stack: Stack
    foot: tuple[float, float]
    extent: float
    top: float
    groups: tuple[Group, ...]


def stacks_of(position: Sequence[str], pegs: Sequence[str]) -> dict[str, Stack]:
    largest_first = range(len(position), 0, -1)
    return {peg: tuple(d for d in largest_first if position[d - 1] == peg) for peg in pegs}


class Obstacles:
    """Builds the pile at each peg for any stack, and caches it."""

    def __init__(self, rig: Rig, off_centre: OffCentre = CENTRED) -> None:
        self.off_centre = off_centre
        self._discs = rig.discs
        self._scatter = scatter_of(rig)
        self.peg_axes = peg_axes_of(rig)
        self.outline = outline_of(rig)
        self.floor = min(axis.foot.z for axis in self.peg_axes.values())
        self._fixtures = {name: self._fixtures_at(axis) for name, axis in self.peg_axes.items()}
        self.level = lru_cache(maxsize=8192)(self._level)
        self.pile = lru_cache(maxsize=8192)(self._pile)

    def _level(self, peg: str, stack: Stack) -> float:
        """Return the height of the surface on top of this stack."""
        return self.peg_axes[peg].foot.z + sum(map(self._discs.thickness_of, stack))

    def piles(self, stacks: Stacks) -> list[Pile]:
        return [self.pile(peg, stack) for peg, stack in stacks.items()]

    def _pile(self, peg: str, stack: Stack) -> Pile:
        axis = self.peg_axes[peg]
        discs = []
        z = axis.foot.z
        for disc in stack:
            thickness, radius = self._discs.thickness_of(disc), self._discs.diameter_of(disc) / 2
            x, y = map(add, axis.at(z + thickness / 2), self.off_centre.get((peg, disc), (0, 0)))
            z += thickness
            discs.append(Obstacle("disc", f"disc {disc} on {peg}", x, y, radius + self._scatter, z))
        x, y, _ = axis.foot
        groups = [*self._fixtures[peg], *([Group.of(discs)] if discs else [])]
        extent = max((hypot(o.x - x, o.y - y) + o.radius for o, _ in groups), default=0.0)
        return Pile(peg, stack, (x, y), extent, max(z, axis.top), tuple(groups))

    def _fixtures_at(self, axis: PegAxis) -> list[Group]:
        """Return what stands at a peg even with no discs: a step in the board, and the peg."""
        x, y, z = axis.foot
        fixtures = []
        if z > self.floor:
            pad = Obstacle("board", f"the board at {axis.name}", x, y, axis.pad, z)
            fixtures.append(Group.of([pad]))
        if axis.radius:
            count = max(1, ceil(axis.lean * (axis.top - z) / _SLICE_LEAN))
            height = (axis.top - z) / count
            name, radius = f"peg {axis.name}", axis.radius + axis.lean * height / 2
            tops = (z + height * index for index in range(1, count + 1))
            slices = [
                Obstacle("peg", name, *axis.at(top - height / 2), radius, top, top - height)
                for top in tops
            ]
            fixtures.append(Group.of(slices))
        return fixtures
