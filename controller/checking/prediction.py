"""Predicts how far the tool will be from a peg or a disc, given the errors of its motors.

Whatever is the same each time is part of the pegs' taught places, and does no harm. What counts is
how a game differs from the teaching, and how a pick differs from the place before it. Errors with
separate causes are added as squares. The weights were chosen by playing games under physics.
"""

from math import copysign, hypot, radians, sqrt
from typing import NamedTuple

from controller.geometry import Point
from controller.kinematics import kinematics_of
from controller.kinematics.inverse import InverseKinematics
from controller.kinematics.motor_errors import (
    BY_TOUCH,
    error_by_eye,
    errors_of,
    free_share,
    loads,
    stiffness_of,
)
from controller.motion.planner import Planner
from controller.motion.take_up import DESCENT
from controller.rig import Rig
from controller.rig.arm import ArmMachine
from controller.rig.fields import MotorErrors
from controller.rig.gripper import Jaws, TopJaws
from controller.rig.layout import play_of
from controller.rig.mass import GRAVITY, mass_of

_CORNER_SPEED = 20.0  # the tool's, as a lag makes it cut a corner
_CROSSING_SPEED, _PER_SECOND = 40.0, 1.0  # the most, and for each millimetre of the way
_TWICE = 2  # for an error that is made at two pegs, to opposite sides
_RANDOM = 1.2  # likewise, for one that is anywhere within its range
_BY_EYE_TWICE, _BY_EYE_THRICE = 2.0, 3.0  # a disc is set out, and its peg and the next are taught
_ONE_WAY = 6  # about one move in so many is picked and placed from opposite sides
_DRIFT = 0.33  # by which an arm that corrects its droop puts a disc further out than it found it


class Prediction(NamedTuple):
    """Holds the errors to allow for, in millimetres."""

    threading: float  # of a disc from the peg that it is about to go onto
    drift: float  # the same at the end of a game, where the disc has gone steadily outwards
    creep: float  # beyond its play, of a disc that lay against its last peg; 0 if none ever does
    in_all: float  # what the holes must forgive, for none ever to
    sideways: float  # of the tool from a disc or a peg that it passes
    closing: float  # the same, along the axis on which jaws close
    unguided: float  # of a held disc, along an axis on which the gripper doesn't centre it
    vertical: float  # of the tool on its way
    grip_height: float  # of the tool as it takes hold


class _Axis(NamedTuple):
    """Says how far the motors' errors can move the tool along one axis."""

    loose: float  # by backlash, where nothing decides which side of its play a joint lies on
    random: float = 0.0  # by stopping anywhere within the dead band
    rising: float = 0.0  # between a tool that has come down and one that has gone up
    entering: float = 0.0  # between one that has come down and one that has come forward

    @property
    def between_pegs(self) -> float:
        """The error that is made at two pegs: in teaching them, and in coming back to them."""
        return hypot(_TWICE * self.loose, _RANDOM * self.random)


class _Droop(NamedTuple):
    """Says what an arm's own weight does to its tool at one place."""

    sink: float = 0.0  # millimetres
    tilt: float = 0.0  # degrees


def predict(planner: Planner) -> Prediction:
    rig, tower = planner.rig, planner.tower
    errors, eye = errors_of(rig), error_by_eye(rig)
    places = [planner.hold(peg, stack).base for peg in rig.pegs for stack in (tower[:1], tower)]
    ahead, across, up = (
        _Axis(*map(max, zip(*found, strict=True)))
        for found in zip(*(_axes(planner, errors, place) for place in places), strict=True)
    )
    level, lag = _Axis(*map(hypot, ahead, across)), errors.lag * _CORNER_SPEED

    def off(axis: _Axis, by_eye: float = _BY_EYE_TWICE) -> float:
        return hypot(by_eye * eye, axis.between_pegs, lag)

    # Flat jaws centre a disc along one axis, and other grippers along none.
    closing, free, lever, drifts = _Axis(0), level, 0.0, False
    if isinstance(rig.gripper, Jaws):
        along_x = isinstance(rig.gripper, TopJaws) and rig.gripper.closes_along == "x"
        closing, free = (ahead, across) if along_x else (across, ahead)
        lever = along_x * rig.discs.diameter_of(tower[0]) / 2
        corrects = isinstance(rig.machine, ArmMachine) and rig.machine.reads_joints
        drifts = corrects and isinstance(rig.gripper, TopJaws) and not along_x
    moves = 2 ** (len(tower) - 1)  # of disc 1
    steady, random = moves * (free.entering + free.loose / _ONE_WAY), sqrt(moves) * free.random
    # A firm grip keeps a drifted disc from sliding back, so no lead-in centres it again.
    drift = steady + moves * _DRIFT + free.rising if drifts else 0.0
    threading, creep = off(level, _BY_EYE_THRICE) + level.rising, 0.0
    added, in_all = hypot(steady, random), hypot(threading + steady, random)
    if rig.board.peg_height:
        play = play_of(rig)
        if (
            planner.tool.scatter
            or in_all > play + rig.board.peg_taper + rig.discs.chamfer >= threading
        ):
            creep = hypot(_BY_EYE_TWICE * eye, free.between_pegs, free.entering + free.rising)
        added = min(added, play)

    # Teaching takes out the droop at each peg's foot, but not how it changes on the way up.
    at_feet = [_droop(rig, errors, foot) for foot in places[::2]]
    drooping = max(
        abs(_droop(rig, errors, planner.above(peg, 1)).sink - at_foot.sink)
        for peg, at_foot in zip(rig.pegs, at_feet, strict=True)
    )
    # A hand that droops also tilts, which lifts one of two fingers that close towards the base.
    lifted = radians(max(at_foot.tilt for at_foot in at_feet)) * lever
    sags = [mass_of(rig, disc) * GRAVITY / stiffness_of(rig, errors) for disc in tower]
    # Between pegs at different distances, joints that lag unequally make the tool dip.
    radii = [hypot(*place.xy) for place in places]
    dipping = errors.lag * min(_CROSSING_SPEED, _PER_SECOND * (max(radii) - min(radii)))
    height = hypot(up.loose + BY_TOUCH + sags[-1], up.random, drooping)
    return Prediction(
        threading,
        drift,
        creep,
        in_all,
        max(off(ahead), off(across)),
        # Open jaws swing as they rise, and push their disc aside by whatever their gap lacks.
        max(off(closing), (off(closing) + closing.rising) / 2),
        max(hypot(off(free), added), planner.tool.scatter + eye + free.loose + free.random / 2),
        hypot(height + up.rising, max(sags), lag) + dipping,
        height + up.entering + lifted,
    )


def _droop(rig: Rig, errors: MotorErrors, place: Point) -> _Droop:
    machine = rig.machine
    if not isinstance(machine, ArmMachine) or machine.reads_joints:
        return _Droop()
    arm = machine.kinematics
    if not (angles := InverseKinematics(arm).solve(place)):
        return _Droop()
    pulled = zip(angles, loads(arm, angles), strict=True)
    pose = kinematics_of(arm).forward(tuple(a - errors.droop * by for a, by in pulled))
    return _Droop(place.z - pose.z, abs(pose.tilt))


def _axes(planner: Planner, errors: MotorErrors, place: Point) -> tuple[_Axis, _Axis, _Axis]:
    """Return the errors at one place: along the way that the tool points, across it, and up."""
    machine, (backlash, dead_band, *_) = planner.rig.machine, errors
    if not isinstance(machine, ArmMachine):
        # Z comes down to a disc, both in teaching and in a game.
        up = _Axis(0, rising=backlash) if "z" in machine.axes else _Axis(backlash)
        return _Axis(backlash), _Axis(backlash), up
    arm, radius = machine.kinematics, hypot(*place.xy)
    forward, solve = kinematics_of(arm).forward, InverseKinematics(arm).solve
    if not (angles := solve(Point(radius, 0, place.z))):
        return _Axis(0), _Axis(0), _Axis(0)  # The check refuses it anyway.
    higher = solve(Point(radius, 0, place.z + DESCENT)) or angles
    nearer = solve(Point(radius - DESCENT, 0, place.z)) or angles

    take_up = planner.take_up
    taken_up = take_up.room(place)
    jaws = planner.rig.gripper
    if isinstance(jaws, Jaws) and jaws.fixed_jaw and jaws.fixed_jaw.side == "left":
        taken_up = 0.0  # Its step to the disc turns the base back.
    loose = min(backlash, max(0.0, backlash + dead_band - taken_up))
    across = _Axis(radians(loose) * radius, radians(dead_band) * radius)
    outs, ups = [], []  # what each joint does
    for joint, load in list(enumerate(loads(arm, angles)))[1:]:
        turned = forward(tuple(a + (index == joint) for index, a in enumerate(angles)))
        down, forth = angles[joint] - higher[joint], angles[joint] - nearer[joint]
        free = backlash * free_share(load)
        # The way down settles a joint on one side, if it turns that far and is taught likewise.
        settled = min(free, max(0.0, abs(down) - dead_band))
        rising = copysign(settled, down)
        loose = free - settled if take_up.descent else free
        degrees = loose, dead_band, rising, rising if planner.lane and down * forth < 0 else 0
        outs.append([(turned.x - radius) * each for each in degrees])
        ups.append([(turned.z - place.z) * each for each in degrees])

    def total(joints: list[list[float]]) -> _Axis:
        loose, random, rising, entering = zip(*joints, strict=True)
        return _Axis(hypot(*loose), hypot(*random), abs(sum(rising)), abs(sum(entering)))

    return total(outs), across, total(ups)
