"""Finds how much error a gripper forgives, as it passes the discs and picks one up."""

from collections.abc import Iterator
from math import hypot

from controller.checking.allowance import (
    LEAST_WALL,
    Allowance,
    Change,
    Error,
    Errors,
    change,
    round_up,
    smallest_disc,
    taller_gap,
)
from controller.kinematics.motor_errors import errors_of, jaw_play
from controller.motion.planner import Planner
from controller.motion.tools import LEAST_BITE
from controller.rig.gripper import Dwell, FaceGripper, Fork, SideJaws, TopJaws
from controller.rig.mass import mass_of

_PULL = 1.5  # the widest gap across which a magnet or cup picks a disc up
_LEAST_SQUEEZE, _SQUEEZE_PER_KILOGRAM = 0.5, 30.0  # that holds a disc between slippery fingers
_LAGS = 2  # in which a motor comes nearly all the way
_PASSING = "it passes the pegs and discs with only {} to spare"


def grip_allowances(
    planner: Planner, errors: Errors, advised: dict[str, float]
) -> Iterator[Allowance]:
    """`advised` has the holes and hubs as wide as landing needs them, where that is wider."""
    rig = planner.rig
    gripper = rig.gripper
    if not isinstance(gripper, Fork):
        needed = round_up(_LAGS * errors_of(rig).lag)
        error = Error(needed, "The motors need {} to catch up at each grip and release", "s")
        waits = min(
            sum(a.wait for a in each if isinstance(a, Dwell))
            for each in (gripper.grip, gripper.release)
        )
        longer = Change("a settling time of {}", "gripper.settle", needed, "s")
        yield Allowance(error, "they get only {}", gripper.settle + waits, [longer])
    if isinstance(gripper, SideJaws | TopJaws):
        yield from _jaws(planner, gripper, errors)
        return
    if isinstance(gripper, Fork):
        yield from _fork(planner, gripper, errors, advised.get("discs.hub", rig.discs.hub))
    elif isinstance(gripper, FaceGripper):
        yield from _face(planner, gripper, errors, advised.get("discs.hole", rig.discs.hole))
    else:
        slimmest, error = min(map(rig.discs.thickness_of, planner.tower)), errors.unguided
        deeper = Change("pieces {} deep", "discs.thickness", round_up(4 * error.size))
        what = "the stylus must land within {} of a piece's middle"
        yield Allowance(error, what, slimmest / 4, [deeper])
    for error in (errors.sideways, errors.vertical):
        yield Allowance(error, _PASSING, planner.margin, [_clearance(planner, error.size)])


def _clearance(planner: Planner, margin: float) -> Change:
    clearance = max(planner.rig.clearance, round_up(margin - planner.path_error))
    return change("clearance", clearance)


def _jaws(planner: Planner, jaws: SideJaws | TopJaws, errors: Errors) -> Iterator[Allowance]:
    rig, tool, largest = planner.rig, planner.tool, planner.tower[0]
    thinnest = min(map(rig.discs.thickness_of, planner.tower))
    diameter = rig.discs.diameter_of(largest) + 2 * tool.scatter
    hanging = max(map(tool.hanging, planner.tower))
    vertical, height = errors.vertical, errors.grip_height

    def room_for(margin: float) -> list[Change]:
        """The clearance sets how wide the jaws open, and also how high up a disc they hold it."""
        clearance = _clearance(planner, margin)
        margin = clearance.value + planner.path_error
        thickness = round_up(margin + hanging + max(height.size, LEAST_BITE))
        options = (
            (clearance, rig.clearance),
            (opening_to(diameter + 2 * margin), jaws.opening.max),
            (change("discs.thickness", thickness), thinnest),
        )
        return [each for each, now in options if each.value > now]

    def opening_to(width: float) -> Change:
        return change("gripper.opening.max", round_up(width))

    room, error = (tool.opening(largest) - diameter) / 2, errors.closing
    wide_open = [opening_to(diameter + 2 * error.size)]
    changes = room_for(error.size) if rig.machine.sets_opening else wide_open
    what = "the open jaws clear a disc by only {}, so a finger may land on it"
    yield Allowance(error, what, room, changes)
    for error in (errors.sideways, vertical):
        yield Allowance(error, _PASSING, planner.margin, room_for(error.size))

    what, error = "the fingers slip off a disc that is {} off centre", errors.unguided
    if isinstance(jaws, SideJaws):
        longer = change("gripper.finger.overhang", round_up(error.size))
        yield Allowance(error, what, jaws.finger.overhang, [longer])
    else:
        width = round_up(2 * error.size)
        wider = [
            change(f"gripper.{key}.width", width)
            for key, size in (("finger", jaws.finger), ("fingertip", jaws.fingertip))
            if size and size.width < width
        ]
        yield Allowance(error, what, jaws.grip_width / 2, wider)

    bite = min(rig.discs.thickness_of(disc) - tool.height(disc) for disc in planner.tower)
    changes = room_for(planner.margin)
    if isinstance(jaws, TopJaws) and jaws.finger.length < (
        length := 2 * height.size + planner.margin
    ):
        changes.append(change("gripper.finger.length", round_up(length)))
    yield Allowance(height, "the fingers cover only {} of a disc's rim", bite, changes)

    if rig.machine.sets_opening:
        firm = _LEAST_SQUEEZE + _SQUEEZE_PER_KILOGRAM * mass_of(rig, largest)
        needed = round_up(firm + jaw_play(rig, errors_of(rig)) / 2)
        error = Error(needed, "The jaws must be sent {} past a disc's rim to hold it firmly")
        harder = change("gripper.squeeze", needed)
        yield Allowance(error, "they squeeze by only {}", jaws.squeeze, [harder])


def _fork(planner: Planner, fork: Fork, errors: Errors, hub: float) -> Iterator[Allowance]:
    discs, error, height = planner.rig.discs, errors.unguided, errors.grip_height
    slot = max(fork.slot, round_up(hub + 2 * error.size))
    wider = [change("gripper.slot", slot)] if slot > fork.slot else []
    if (across := slot + 2 * error.size) > discs.diameter_of(1):
        wider.append(smallest_disc(across))
    what = f"the tines clear a hub{' of that width' if hub != discs.hub else ''} by only {{}}"
    yield Allowance(error, what, (fork.slot - hub) / 2, wider)
    ledge = (discs.diameter_of(1) - fork.slot) / 2
    yield Allowance(error, "disc 1 lies on only {} of each tine", ledge, wider)
    longer = change("gripper.tine.overhang", round_up(error.size))
    yield Allowance(error, "a disc tips off the tines at {}", fork.tine.overhang, [longer])
    taller = taller_gap(planner.rig, fork.tine.height + fork.hand.below + 2 * height.size)
    what = "the tines have only {} to spare in the gap under a disc"
    yield Allowance(height, what, planner.tool.dip, taller)


def _face(planner: Planner, face: FaceGripper, errors: Errors, hole: float) -> Iterator[Allowance]:
    rig, name, error = planner.rig, planner.tool.name, errors.unguided.size
    what = f"{name} picks up a disc across only {{}}"
    yield Allowance(errors.grip_height, what, _PULL, [])
    out, rim = hypot(face.offset.x, face.offset.y), rig.discs.diameter_of(1) / 2
    peg = rig.board.peg_diameter / 2 if rig.board.peg_height else 0.0
    # A cup must keep off the hole to seal. A magnet need only keep off the peg.
    sealing = face.kind == "suction"
    inner = max(peg, hole / 2) if sealing else peg
    widened = " of that width" if hole != rig.discs.hole else ""
    what = f"{name} clears {f'a hole{widened}' if sealing else 'a peg'} by only {{}}"
    reach = out + face.radius
    changes: list[Change] = []
    if inner and out < face.bore / 2:
        gap, bore = face.bore / 2 - out - inner, round_up(2 * (out + inner + error))
        changes = [change("gripper.bore", bore)]
        if bore + 2 * LEAST_WALL > 2 * face.radius and gap < error:
            changes.append(change("gripper.radius", round_up(bore / 2 + LEAST_WALL)))
            reach = out + changes[-1].value
    elif inner:
        gap = out - face.radius - inner
        further = max(out, face.radius + inner + error)
        changes, reach = _offset_to(face, further), further + face.radius + 0.2
    if sealing and reach + error > rim:
        changes.append(smallest_disc(2 * (reach + error)))
    if inner:
        yield Allowance(errors.unguided, what, gap, changes)
    if sealing:
        what = "the cup seals only within {} of its place on disc 1"
        wider = [smallest_disc(2 * (reach + error))]
        yield Allowance(errors.unguided, what, rim - out - face.radius, wider)


def _offset_to(face: FaceGripper, distance: float) -> list[Change]:
    """Advise an offset of this length, in the same direction from the disc's centre as now."""
    x, y = face.offset.x, face.offset.y
    x, out = (x, hypot(x, y)) if x or y else (1.0, 1.0)
    return [
        change(
            f"gripper.offset.{axis}",
            round_up(abs(now) * distance / out) * (1 if now > 0 else -1),
        )
        for axis, now in (("x", x), ("y", y))
        if now
    ]
