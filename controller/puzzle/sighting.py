"""A sighting is what one look at the board has shown."""

from typing import NamedTuple

from controller.puzzle.position import Position


class Sighting(NamedTuple):
    """A position of N discs says that the N smallest are seated, and no other is on the board."""

    position: Position | None
    why: str = ""  # a sentence, if there is no position
    # How far each disc lies from its peg's axis, in the rig's x and y, if the observer can tell.
    offsets: tuple[tuple[float, float], ...] = ()
