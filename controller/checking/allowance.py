"""An allowance is how much of an error something forgives, with advice on forgiving more."""

from collections.abc import Iterable
from math import ceil, floor
from typing import NamedTuple

from controller.rig import Rig

LEAST_WALL = 1.5  # of a disc, round its hole
ROUNDING = 1e-6

_WORDS = {
    "clearance": "a clearance of {}",
    "board.peg_diameter": "pegs {} thick",
    "board.peg_taper": "a {} taper on each peg's tip",
    "discs.diameters": "discs from {} wide upwards",
    "discs.thickness": "discs {} thick",
    "discs.hole": "holes {} wide",
    "discs.chamfer": "a {} chamfer under each hole",
    "discs.hub": "hubs {} wide",
    "discs.gap": "a gap of {}",
    "gripper.opening.max": "jaws that open to {}",
    "gripper.squeeze": "a squeeze of {}",
    "gripper.finger.overhang": "fingers that overhang {}",
    "gripper.finger.length": "fingers {} long",
    "gripper.finger.width": "fingers {} wide",
    "gripper.fingertip.width": "fingertips {} wide",
    "gripper.throat": "a throat {} deep",
    "gripper.slot": "a slot {} wide",
    "gripper.tine.overhang": "tines that overhang {}",
    "gripper.bore": "a bore of {}",
    "gripper.radius": "a radius of {}",
    "gripper.offset.x": "an offset of {} in x",
    "gripper.offset.y": "an offset of {} in y",
    "gripper.drop": "a drop of {}",
}


class Error(NamedTuple):
    """Gives the error to allow for, and says why."""

    size: float
    words: str  # that can start a sentence, with {} for the size
    unit: str = "mm"


class Errors(NamedTuple):
    """Holds an error for each figure of a `Prediction`, which says what they mean."""

    threading: Error
    creep: Error
    in_all: float
    sideways: Error
    closing: Error
    unguided: Error
    vertical: Error
    grip_height: Error


class Change(NamedTuple):
    """Advises a new value for one of the rig's keys."""

    words: str  # with {} for the length
    key: str
    value: float
    unit: str = "mm"


class Allowance(NamedTuple):
    """Says how much of an error something forgives, and what would make it forgive enough."""

    error: Error
    what: str  # with {} for the length
    forgives: float
    changes: list[Change]

    @property
    def lack(self) -> float:
        return self.error.size - self.forgives


def change(key: str, length: float) -> Change:
    return Change(_WORDS[key], key, length)


def smallest_disc(diameter: float) -> Change:
    return change("discs.diameters", round_up(diameter))


def least_thickness(rig: Rig) -> float:
    return min(map(rig.discs.thickness_of, range(1, len(rig.discs.diameters) + 1)))


def taller_gap(rig: Rig, gap: float) -> list[Change]:
    """Advise a gap under each disc, and discs that are thick enough to include it."""
    gap = round_up(gap)
    thicker = change("discs.thickness", round_up(gap + LEAST_WALL))
    return [change("discs.gap", gap), *([thicker] if thicker.value > least_thickness(rig) else [])]


def furthest(changes: Iterable[Change]) -> dict[str, Change]:
    """Return for each key the change that goes furthest."""
    found: dict[str, Change] = {}
    for each in changes:
        further = abs(each.value) - abs(found.setdefault(each.key, each).value)
        if further < 0 if each.key == "board.peg_diameter" else further > 0:
            found[each.key] = each
    return found


def round_up(length: float) -> float:
    """Round up to a tenth of a millimetre."""
    return ceil(length * 10 - ROUNDING) / 10


def round_down(length: float) -> float:
    """Round down to a tenth of a millimetre."""
    return floor(length * 10 + ROUNDING) / 10
