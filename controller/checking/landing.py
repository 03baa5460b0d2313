"""Finds how much error a set forgives as a disc is put down."""

from collections.abc import Iterator
from math import ceil

from controller.checking.allowance import (
    LEAST_WALL,
    ROUNDING,
    Allowance,
    Change,
    Error,
    Errors,
    change,
    round_down,
    round_up,
)
from controller.motion.planner import Planner
from controller.motion.tools import GIVE
from controller.rig import Rig
from controller.rig.layout import play_of

_THINNEST_PEG = 2.0
_TIP_RADIUS = 0.5


def landing_allowances(planner: Planner, errors: Errors) -> Iterator[Allowance]:
    rig = planner.rig
    if rig.board.peg_height:
        yield _threading(planner, errors.threading)
        yield _creeping(planner, errors)
    elif not rig.flat:
        # A disc is safe within half of its radius, and errs both when picked and when placed.
        what, error = "a stack with no peg forgives only {}", errors.unguided
        yield Allowance(error, what, _body_width(rig) / 8, [_body(rig, 8 * error.size)])


def _threading(planner: Planner, error: Error) -> Allowance:
    board, discs = planner.rig.board, planner.rig.discs
    thicknesses = [discs.thickness_of(disc) for disc in planner.tower]
    # A level disc on a leaning peg loses some of its play.
    slant = max(axis.lean for axis in planner.obstacles.peg_axes.values()) * max(thicknesses) / 2
    play = play_of(planner.rig) - slant
    lead_in = board.peg_taper + discs.chamfer
    pegs = "leaning pegs" if slant >= 0.05 else "pegs"
    what = (
        f"once a disc is on its peg, these holes and {pegs} forgive only {{}}, so it may jam"
        if lead_in > GIVE
        else f"these holes and {pegs} forgive only {{}}, so a disc may land on a peg's tip"
    )
    changes = _forgiving_set(planner.rig, error.size + slant, min(thicknesses))
    return Allowance(error, what, play + min(lead_in, GIVE), changes)


def _creeping(planner: Planner, errors: Errors) -> Allowance:
    """A disc that lies against its peg needs the lead-in alone to get it onto the next one."""
    rig, error = planner.rig, errors.creep
    board, discs, thinnest = rig.board, rig.discs, min(map(rig.discs.thickness_of, planner.tower))
    sharpest = round_down(board.peg_diameter / 2 - _TIP_RADIUS)
    taper = max(board.peg_taper, min(round_up(error.size - discs.chamfer), sharpest))
    chamfer = max(discs.chamfer, round_up(error.size - taper))
    changes = _differing(
        ("board.peg_taper", taper, board.peg_taper), ("discs.chamfer", chamfer, discs.chamfer)
    )
    if chamfer > discs.chamfer:
        width = discs.hole + 2 * (chamfer + _TIP_RADIUS)
        if chamfer > thinnest / 2 and planner.tool.scatter:
            changes = [change("gripper.drop", 0)]
        elif chamfer > thinnest / 2:  # Then the holes must be so wide that it never gets there.
            changes = _forgiving_set(rig, errors.in_all, thinnest)
        elif width > _body_width(rig):
            changes.append(_body(rig, width))
    what = "the taper and the chamfer forgive only {}, so it may land on a peg's tip"
    return Allowance(error, what, board.peg_taper + discs.chamfer, changes)


def _forgiving_set(rig: Rig, needed: float, thinnest: float) -> list[Change]:
    """Advise the least work first: point the pegs, chamfer or widen the holes, thin the pegs."""
    board, discs = rig.board, rig.discs
    body = _body_width(rig)
    lead_in = min(GIVE, round_up(needed - play_of(rig)))

    def design(peg: float) -> tuple[float, float, float]:
        taper = max(board.peg_taper, min(round_up(lead_in - discs.chamfer), peg / 2 - _TIP_RADIUS))
        taper = round_down(min(taper, peg / 2))
        chamfer = max(discs.chamfer, min(round_up(lead_in - taper), round_down(thinnest / 2)))
        hole = max(discs.hole, round_up(peg + 2 * (needed - min(taper + chamfer, GIVE))))
        return hole, taper, chamfer

    def width(peg: float) -> float:
        hole, _, chamfer = design(peg)
        unchanged = (hole, chamfer) == (discs.hole, discs.chamfer)
        return 0.0 if unchanged else _width_round(hole, chamfer)

    thinner = range(ceil(board.peg_diameter) - 1, round(_THINNEST_PEG) - 1, -1)
    peg = next((p for p in (board.peg_diameter, *thinner) if width(p) <= body), board.peg_diameter)
    hole, taper, chamfer = design(peg)
    changes = _differing(
        ("discs.hole", hole, discs.hole),
        ("board.peg_diameter", peg, board.peg_diameter),
        ("board.peg_taper", taper, board.peg_taper),
        ("discs.chamfer", chamfer, discs.chamfer),
    )
    if width(peg) > body:
        changes.append(_body(rig, width(peg)))
    return changes


def room_round_hole(rig: Rig) -> Change:
    """Advise discs, or hubs, that are wide enough for their hole and its chamfer."""
    return _body(rig, _width_round(rig.discs.hole, rig.discs.chamfer))


def _width_round(hole: float, chamfer: float) -> float:
    return hole + 2 * max(LEAST_WALL, chamfer + _TIP_RADIUS)


def _differing(*options: tuple[str, float, float]) -> list[Change]:
    """Take keys, each with the value that it needs and the one that it has."""
    return [change(key, needed) for key, needed, now in options if abs(needed - now) > ROUNDING]


def _body_width(rig: Rig) -> float:
    """Return the width of the narrowest thing that has a hole through it."""
    return rig.discs.hub if rig.discs.gap else rig.discs.diameter_of(1)


def _body(rig: Rig, width: float) -> Change:
    return change("discs.hub" if rig.discs.gap else "discs.diameters", round_up(width))
