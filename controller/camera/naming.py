"""These functions see that each peg is marked under the name that the machine knows it by.

A row of pegs looks the same from behind, so the marks alone can't show that two are swapped. The
owner is asked where something else of the machine's is, and the marks must agree.
"""

from math import atan2, cos, radians
from typing import NamedTuple

import numpy as np

from controller.camera.pictures import Array
from controller.camera.pose import CameraPose
from controller.registry import mechanism_of
from controller.rig import Rig
from controller.rig.gantry import Gantry

SIDES = {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "bottom": (0, 1)}  # of the picture
_WIDEST = 60  # degrees between a side and the way to what lies on that side
_PLAINLY_ASIDE = 0.5  # of the way from the middle of the row to its end


class Landmark(NamedTuple):
    """It is something that the owner can find without knowing the pegs' names."""

    question: str
    name: str
    way: Array  # level, from the middle of the pegs


def peg_order(rig: Rig) -> str:
    pegs = rig.pegs
    if isinstance(rig.machine, Gantry):
        axis = _row_axis(rig)
        names = sorted(pegs, key=lambda name: (pegs[name].x, pegs[name].y)[axis])
        return f"From the machine's low {'XY'[axis]} to its high, the pegs are {', '.join(names)}."
    x, y = _feet(rig).mean(axis=0)
    names = sorted(
        pegs,
        key=lambda n: -atan2(x * pegs[n].y - y * pegs[n].x, x * pegs[n].x + y * pegs[n].y),
    )
    return f"Seen from the arm's base, the pegs are {', '.join(names)} from left to right."


def landmark_of(rig: Rig) -> Landmark:
    feet = _feet(rig)
    middle = feet.mean(axis=0)
    if not isinstance(rig.machine, Gantry):
        question = "From the pegs, towards which edge of the picture does the arm's base stand?"
        return Landmark(question, "the arm's base", -middle)
    # Only the way along the row is used, since a gantry's other axis may be wired in reverse.
    along = np.eye(2)[_row_axis(rig)]
    parked = (mechanism_of(rig).park.xy - middle) @ along
    if abs(parked) > _PLAINLY_ASIDE * abs((feet - middle) @ along).max():
        question = "In the picture, which end of the row of pegs is the parked tool nearer to?"
        return Landmark(question, "the parked tool", along * parked)
    order = (feet - middle) @ along
    name = "the first outer peg that `run --hover` visits"
    way = along * next(place for place in order if place in (order.min(), order.max()))
    return Landmark(f"At which end of the row is {name}?", name, way)


def sides_by_marks(rig: Rig, pose: CameraPose) -> list[str]:
    """Return the sides of the picture on which the marks allow the landmark to be, best first."""
    way, across = landmark_of(rig).way, pose.rotation[:2, :2]
    # Each of the picture's axes is laid on the board, which undoes the foreshortening.
    seen = across @ way / np.linalg.norm(across, axis=1).clip(1e-6)
    merits = {side: float(seen @ axis / np.linalg.norm(seen)) for side, axis in SIDES.items()}
    ranked = sorted(SIDES, key=lambda side: -merits[side])
    return [side for side in ranked if merits[side] > cos(radians(_WIDEST))]


def claim_of_marks(rig: Rig, pose: CameraPose) -> str:
    """Say what the marks imply, which is plainly false if the outer pegs are swapped."""
    return (
        f"By `camera.pegs`, {landmark_of(rig).name} is towards the "
        f"{sides_by_marks(rig, pose)[0]} of the picture. If not, the outer pegs are swapped."
    )


def _feet(rig: Rig) -> Array:
    return np.array([(peg.x, peg.y) for peg in rig.pegs.values()])


def _row_axis(rig: Rig) -> int:
    return int(np.ptp(_feet(rig), axis=0).argmax())
