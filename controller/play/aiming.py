"""Aims the tool at discs that a person has put down, which lie anywhere within their play."""

from collections.abc import Sequence
from math import dist, hypot

from controller.checking.checker import Checker
from controller.geometry import XY
from controller.motion.obstacles import OffCentre
from controller.motion.planner import Planner, Scene
from controller.puzzle import Move, Position
from controller.rig.gripper import FaceGripper
from controller.rig.layout import play_of

# All of these are millimetres.
_CENTRED = 1.5  # Within this, a camera's own error matters more than the disc's.
_FLICKER = 0.5  # between two looks, which is not worth new plans
_SHIFTED = 3.0  # between two looks at a top disc, if somebody has moved it
_LEAST_INSIDE, _MOST_INSIDE = 1.0, 2.5
_LEAST_GAP = 2.0  # that is left between an open finger and a disc at the edge of its play


class Aim:
    """Remembers how far off centre each disc was seen, unless the machine itself put it down.

    The machine finds such a disc again better by going back to the same place.
    """

    def __init__(self, planner: Planner) -> None:
        rig = planner.rig
        self._gap = planner.margin  # between an open finger and a disc that is where it should be
        # The aim stays inside the play, or an error in it could force a disc against its peg.
        inside = min(max(self._gap - _LEAST_GAP, _LEAST_INSIDE), _MOST_INSIDE)
        play = play_of(rig)
        # A gripper that drops discs allows for all of their play, and a ring must go on the peg.
        is_ring = isinstance(rig.gripper, FaceGripper) and rig.gripper.bore
        self._furthest = 0.0 if rig.gripper.drop or is_ring else play - inside
        self._own: dict[tuple[str, int], XY | None] = {}  # each as it was first seen
        self._by_hand: dict[tuple[str, int], XY] = {}

    def placed(self, move: Move) -> None:
        self._own[move.target, move.disc] = None

    def forget(self) -> None:
        """Take every disc to have been put down by hand."""
        self._own = {}

    def see(self, position: Position, offsets: Sequence[XY], was_hidden: bool = False) -> None:
        """Take in how far each disc of this position was seen from its peg's axis.

        If the board was hidden until now, a hand may have shifted a disc before its first sight.
        """
        own, by_hand, self._own, self._by_hand = self._own, self._by_hand, {}, {}
        for disc, (peg, seen) in enumerate(zip(position, offsets, strict=False), 1):
            first, is_top = own.get((peg, disc)), position.index(peg) == disc - 1
            if first:
                is_shifted = is_top and dist(seen, first) > _SHIFTED
            else:
                is_shifted = was_hidden and hypot(*seen) > self._gap
            if (peg, disc) in own and not is_shifted:
                self._own[peg, disc] = first or seen
            else:
                was = by_hand.get((peg, disc), seen)
                self._by_hand[peg, disc] = was if dist(seen, was) < _FLICKER else seen

    def checker_for(self, checker: Checker) -> Checker:
        """Return a checker whose planner knows how the discs lie, which may be the same one."""
        planner, off_centre = checker.planner, self._off_centre()
        if off_centre == planner.obstacles.off_centre:
            return checker
        return Checker(planner.rig, len(planner.tower), off_centre)

    def objection(self, checker: Checker, scene: Scene, move: Move) -> str:
        """Say which disc to centre, if the move can't be made among the discs as they lie."""
        off_centre = checker.planner.obstacles.off_centre
        if not (off_centre and checker.check_move(scene, move, 0)):
            return ""
        peg, disc = max(
            off_centre, key=lambda at: (at == (move.source, move.disc), hypot(*off_centre[at]))
        )
        return f"Disc {disc} lies too far to one side for the tool. Centre it on peg {peg}."

    def _off_centre(self) -> OffCentre:
        found = {}
        for at, (x, y) in self._by_hand.items():
            if min(away := hypot(x, y), self._furthest) > _CENTRED:
                share = min(1.0, self._furthest / away)
                found[at] = x * share, y * share
        return found
