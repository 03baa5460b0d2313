"""Compares how far off the machine may be with how much error the set and the grip forgive."""

from collections.abc import Iterable

from controller.checking.allowance import ROUNDING, Allowance, Error, Errors, furthest
from controller.checking.gripping import grip_allowances
from controller.checking.landing import landing_allowances
from controller.checking.prediction import predict
from controller.motion.mechanism import PositionError
from controller.motion.planner import Planner
from controller.rig.gripper import FaceGripper

OFF = "The tool may be {} off"
HOPELESS = 50.0  # millimetres of error, beyond which advice on the set is absurd

_HIGH = "The tool may be {} too high or low"
_DRIFTED = "Over a whole game, disc 1 may creep {} outwards"
_TOGETHER = "the play in its motors, and pegs taught by eye"
_AT_TWO_PEGS = "machine.accuracy, at one peg and then the other way at the next"


def shortfalls(planner: Planner) -> list[list[Allowance]]:
    """Return the allowances that are too small, worst first: of landing, and then of the grip."""
    return _failing(planner, _errors(planner))


def count_risks(planner: Planner) -> int:
    """Count the risks without working out the advice, which takes several times as long."""
    return sum(map(bool, shortfalls(planner))) if planner.tower else 0


def forgives(planner: Planner, size: float) -> bool:
    """Return whether the set and the gripper still work with the tool always this far out."""
    error = Error(size, OFF)
    return not any(_failing(planner, Errors(error, Error(0, OFF), 0, *[error] * 5)))


def _failing(planner: Planner, errors: Errors) -> list[list[Allowance]]:
    def failing(allowances: Iterable[Allowance]) -> list[Allowance]:
        return sorted((a for a in allowances if a.lack > ROUNDING), key=lambda a: -a.lack)

    landing = failing(landing_allowances(planner, errors))
    # The grip must still work once the holes and hubs are as wide as is advised.
    changes = furthest(change for allowance in landing for change in allowance.changes)
    advised = {key: change.value for key, change in changes.items()}
    return [landing, failing(grip_allowances(planner, errors, advised))]


def _errors(planner: Planner) -> Errors:
    predicted, least = predict(planner), _least_error(planner)
    by_face = isinstance(planner.rig.gripper, FaceGripper)
    cause = _TOGETHER if planner.rig.machine.accuracy is None else _AT_TWO_PEGS

    def error(size: float, floor: float, words: str) -> Error:
        size = round(size, 1)
        return Error(max(size, floor), f"{words} ({least.cause if floor >= size else cause})")

    which = "A dropped disc" if planner.tool.scatter else "As errors add up, a disc"
    unguided = OFF
    if predicted.unguided > predicted.sideways + 0.5:
        unguided = "Errors add up from move to move, so a disc may be held {} off centre"
    threading = error(predicted.threading, least.sideways, OFF)
    return Errors(
        max(threading, Error(round(predicted.drift, 1), _DRIFTED)),
        Error(
            round(predicted.creep, 1),
            f"{which} comes to lie against its peg, and may then be {{}} too far off the next",
        ),
        predicted.in_all,
        error(predicted.sideways, least.sideways, OFF),
        error(predicted.closing, least.sideways, OFF),
        error(predicted.unguided, least.sideways, unguided),
        error(predicted.vertical, least.vertical, _HIGH),
        error(predicted.grip_height, 0 if by_face else least.vertical, _HIGH),
    )


def _least_error(planner: Planner) -> PositionError:
    """Return the error to allow for however well the machine repeats itself."""
    if (stated := planner.rig.machine.accuracy) is not None:
        return PositionError(stated, stated, "as machine.accuracy says")
    found = [
        planner.mechanism.position_error(planner.hold(peg, stack).base)
        for peg in planner.rig.pegs
        for stack in (planner.tower[:1], planner.tower)
    ]
    return PositionError(
        round(max(error.sideways for error in found), 1),
        round(max(error.vertical for error in found), 1),
        f"{found[0].cause}; set machine.accuracy if you have measured it",
    )
