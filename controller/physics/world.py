"""The physics world puts imperfect motors and a contact engine behind a mock."""

from collections.abc import Sequence
from math import cos, dist, hypot, radians, sin, sqrt, tau
from random import Random

from controller.clock import Clock
from controller.geometry import Point, Pose
from controller.kinematics import Angles
from controller.kinematics.motor_errors import (
    NO_ERRORS,
    error_by_eye,
    jaw_play,
    reach_of,
    stiffness_of,
)
from controller.physics.engine import Engine
from controller.physics.hand import PEN_LIFT
from controller.physics.judge import Judge
from controller.physics.motors import FRAME, Motor, motors_of
from controller.rig import Rig
from controller.rig.arm import ArmMachine
from controller.rig.fields import MotorErrors
from controller.rig.gripper import FaceGripper, Jaws
from controller.rig.layout import PegAxis
from controller.simulator.grasp import attracted
from controller.simulator.recording import LONGEST_STRIDE, Arrangement, DiscPlace, Snapshot, Watcher
from controller.simulator.stacks import Disc, Stacks
from controller.simulator.world import MishapKind

_SLIPPERY, _RUBBERY = 0.3, 0.8  # the friction of a jaw on a disc
_FINGER_SPEED = 200.0  # the most, in millimetres a second
_LEAST_STALL = 4.0  # how far even the stiffest machine can be pushed before its motors give way
_SHOWN = 0.3  # how far a disc moves before a watcher is told


class PhysicsWorld:
    """Is the `World` behind a mock in a game under physics. `seeded` decides all that varies."""

    def __init__(
        self,
        really: Rig,
        position: Sequence[str],
        errors: MotorErrors,
        seeded: Random,
        clock: Clock,
        watcher: Watcher | None = None,
    ) -> None:
        self._rig, self._gripper = really, really.gripper
        self._seeded, self._clock, self._watcher = seeded, clock, watcher
        perfect = errors == NO_ERRORS
        stacks = Stacks(really, position)
        discs = [disc for stack in stacks.on.values() for disc in stack]
        for disc in () if perfect else discs:
            x, y = off_centre(error_by_eye(really), seeded)
            disc.x, disc.y = disc.x + x, disc.y + y * (not really.flat)
        self._engine = Engine(
            really,
            {disc.number: Point(disc.x, disc.y, disc.bottom) for disc in discs},
            stiffness_of(really, errors),
            _RUBBERY if perfect else seeded.uniform(_SLIPPERY, _RUBBERY),
        )
        self.judge = Judge(really, stacks, self._engine)
        self._motors = motors_of(really, errors, seeded)
        play = MotorErrors(jaw_play(really, errors), 0, 0, errors.lag)
        self._fingers = Motor(play, _FINGER_SPEED, seeded)
        sag = (
            radians(errors.droop) * reach_of(really)
            if isinstance(really.machine, ArmMachine)
            else 0
        )
        self._stall = max(_LEAST_STALL, sag)

        self._open = really.gripper.opening.max if isinstance(really.gripper, Jaws) else PEN_LIFT
        self._sent = self._free = Pose(0, 0, 0)  # where it is told to be, and where its motors are
        self._sent_opening = self._free_opening = self._fingers.arrive(self._open, 0, 0)
        self._sent_at, self._frame = 0.0, 0
        self._resting = False  # whether more time would change nothing
        self._energised, self._welded = False, 0
        self._shown: Arrangement = ()

    @property
    def pose(self) -> Pose:
        (x, y, z, heading, tilt), (dx, dy, dz) = self._free, self._engine.give
        if self._rig.flat:
            dy, dz = dz, dy
        return Pose(x + dx, y + dy, z + dz, heading, tilt)

    @property
    def opening(self) -> float:
        if not isinstance(self._gripper, Jaws):
            return 0.0
        return min(self._free_opening + self._engine.finger_error, self._open)

    @property
    def holding(self) -> int | None:
        self.wait_until(self._clock.now())
        return self.judge.gripped or None

    @property
    def shafts(self) -> Angles:
        return self._motors.shafts(self._free, self.pose)

    def move(self, time: float, pose: Pose, opening: float | None = None) -> None:
        if time > self._sent_at + LONGEST_STRIDE:
            self.wait_until(time - FRAME)
        start, was, began = self._sent, self._sent_opening, self._sent_at
        opening = was if opening is None else opening
        self._resting &= pose == start and opening == was
        while (now := (self._frame + 1) * FRAME) <= time + 1e-9 and not self._resting:
            share = (now - began) / (time - began)
            between = start.towards(pose, share)
            self._run_frame(between, was + (opening - was) * share)
        self._sent, self._sent_opening = pose, opening
        self.wait_until(time)

    def wait_until(self, time: float) -> None:
        """Let time pass with no new command."""
        last = int(time / FRAME + 1e-6)
        while self._frame < last and not self._resting:
            before = self._free, self._free_opening
            busy = self._run_frame(self._sent, self._sent_opening)
            self._resting = (
                not busy and before == (self._free, self._free_opening) and self._arrived()
            )
        self._frame, self._sent_at = max(last, self._frame), max(time, self._sent_at)
        self.judge.time = self._sent_at

    def energise(self, time: float, on: bool) -> None:
        if on == self._energised:
            return
        self.wait_until(time)
        self._energised, self._resting = on, False
        if isinstance(self._gripper, Jaws):
            self._sent_opening = self._gripper.opening.min if on else self._open
        elif self._rig.flat:
            self._sent_opening = -PEN_LIFT if on else PEN_LIFT
        elif not on:
            self._engine.unweld()
            self._welded = 0

    def go_limp(self, time: float) -> None:
        self.wait_until(time)
        if self.judge.gripped and isinstance(self._gripper, Jaws):
            self._sent_opening, self._resting = self.opening + 1, False

    def put_tool(self, pose: Pose) -> None:
        ways = [self._seeded.uniform(-1, 1) for _ in range(len(self._motors))]
        self._sent, self._free, self._resting = pose, self._motors.arrive(pose, ways), False
        self._engine.put(self._free, self._free_opening)
        self._show()

    def report(self, kind: MishapKind, what: str) -> None:
        self.judge.report(kind, what)

    def _arrived(self) -> bool:
        return self._motors.arrived and self._fingers.arrived

    def _run_frame(self, sent: Pose, opening: float) -> bool:
        self._frame += 1
        judge = self.judge
        judge.time = self._frame * FRAME
        self._free = self._motors.follow(sent)
        self._free_opening = self._fingers.follow(opening, 0)
        if self._energised and not self._welded and isinstance(self._gripper, FaceGripper):
            self._attract(self._gripper)
        if busy := self._engine.run(self._free, self._free_opening):
            judge.look(self._welded)
            for disc, axis in judge.landed:
                self._scatter(disc, axis)
            if hypot(*self._engine.give) > self._stall:
                judge.lose("collision", "the motors stalled")
        self._show()
        return busy

    def _scatter(self, disc: Disc, axis: PegAxis) -> None:
        """A real disc bounces to anywhere within its play, but MuJoCo's steps are too long to."""
        play = self.judge.stacks.play(disc, axis) - axis.lean * disc.thickness / 2
        x, y = off_centre(max(0.0, play), self._seeded)
        middle_x, middle_y = axis.at(disc.bottom + disc.thickness / 2)
        disc.x, disc.y = middle_x + x, middle_y + y
        self._engine.slide(disc.number, disc.x, disc.y)

    def _attract(self, gripper: FaceGripper) -> None:
        if catch := attracted(gripper, self.pose, self.judge.stacks):
            self._welded = catch.disc.number
            gap = catch.disc.bottom - self._engine.disc(self._welded).underside.z
            self._engine.weld(self._welded, max(0.0, gap))

    def _show(self) -> None:
        if not self._watcher:
            return
        pose, places = self.pose, []
        for number, peg in enumerate(self.judge.stacks.position, 1):
            x, y, z = self._engine.disc(number).underside
            if number == self.judge.gripped:
                places.append(DiscPlace(*pose.to_tool_frame(x, y), z - pose.z, held=True))
            else:
                places.append(DiscPlace(x, y, z, peg if peg in self._rig.pegs else None))
        if not self._shown or any(
            now[3:] != was[3:] or dist(now[:3], was[:3]) > _SHOWN
            for now, was in zip(places, self._shown, strict=True)
        ):
            self._shown = tuple(places)
        self._watcher(Snapshot(self.judge.time, pose, self.opening, self._shown))


def off_centre(furthest: float, seeded: Random) -> tuple[float, float]:
    """Return a place anywhere within a circle."""
    out, turn = furthest * sqrt(seeded.random()), seeded.uniform(0, tau)
    return out * cos(turn), out * sin(turn)
