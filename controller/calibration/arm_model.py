"""Predicts where each touch should have been, from a guess at the arm, the paper and the board."""

from collections.abc import Hashable, Mapping, Sequence
from math import hypot, radians, tan
from operator import sub
from statistics import fmean

from controller.calibration.readings import peg_reading
from controller.calibration.saved_readings import Reading
from controller.calibration.touches import Touch
from controller.families.pulses.calibration import Calibration, calibration_of
from controller.families.pulses.settings import PulseArm
from controller.geometry import Point, rotated
from controller.kinematics import Angles, kinematics_of
from controller.kinematics.inverse import InverseKinematics
from controller.motion.planner import Planner
from controller.rig import Rig
from controller.rig.arm import SerialArm

# Each of these is a standard deviation. They only settle what the touches leave open, such as how
# much of the tool's height is the pedestal and how much the hand.
_TOUCH_MM, _TOUCH_DEGREES = 0.6, 1.5  # of a touch along each axis, and of the disc's tilt
_LINK_SHARE, _LINK_MM = 0.12, 3.0
_ZERO_DEGREES, _SCALE = 8.0, 0.08
_PAPER_MM, _PAPER_DEGREES, _SLOPE = 10.0, 3.0, 0.005
_LEAN_DEGREES, _UNEVEN_MM, _PEG_HEIGHT_MM = 1.4, 0.7, 0.3
_WORST_CASE = 8  # standard deviations in `path_error`, which has every joint at its worst at once
ANYWHERE = 1000.0


def spreads_of(rig: Rig, touches: Sequence[Touch]) -> dict[Hashable, float]:
    """Return the unknowns, each with how far it is likely to be from what the rig says."""
    arm = rig.machine_as(PulseArm).kinematics
    # A level hand adds to the shoulder's offset, and `drop` always adds to some other link.
    links = ["height", "upper_arm", "forearm", "hand"]
    links += ["shoulder_offset"] if isinstance(arm, SerialArm) else []
    spreads: dict[Hashable, float] = {
        ("link", link): _LINK_SHARE * hypot(getattr(arm, link), arm.drop) + _LINK_MM
        for link in links
    }
    for joint in kinematics_of(arm).joints:
        spreads |= {("zero", joint): _ZERO_DEGREES, ("scale", joint): _SCALE}
    spreads |= {"paper x": _PAPER_MM, "paper y": _PAPER_MM, "paper turn": _PAPER_DEGREES}
    spreads |= {"slope": _SLOPE, "peg height": _PEG_HEIGHT_MM}
    lean = tan(radians(_LEAN_DEGREES))
    for peg in (touch.peg for touch in touches if touch.peg):
        spreads |= {"board": ANYWHERE, ("x", peg): ANYWHERE, ("y", peg): ANYWHERE}
        spreads |= {("z", peg): _UNEVEN_MM, ("lean x", peg): lean, ("lean y", peg): lean}
    return spreads


class ArmModel:
    """Holds one guess. `errors` says how far each unknown is from what the planner's rig says."""

    def __init__(self, planner: Planner, errors: Mapping[Hashable, float]) -> None:
        self._rig, self._tool, self._errors = planner.rig, planner.tool, errors
        # An owner can't place the disc more finely than the board steps its pulses.
        self.noise = hypot(_TOUCH_MM, planner.mechanism.path_error / _WORST_CASE)
        self._machine = machine = planner.rig.machine_as(PulseArm)
        self._links = {
            name: length + errors["link", name]
            for name, length in machine.kinematics
            if ("link", name) in errors
        }
        self._arm = machine.kinematics.model_copy(update=self._links)
        self._kinematics = kinematics_of(self._arm)
        self._lines = {joint: self._line(joint) for joint in self._kinematics.joints}

    def disc_at(self, pulses_us: Sequence[float]) -> tuple[Point, float]:
        """Return the middle of the underside of disc 1 at these pulses, and its tilt."""
        pose, (ahead, left) = (
            self._kinematics.forward(self.angles(pulses_us)),
            self._tool.offset(1),
        )
        x, y = pose.from_tool_frame(-ahead, -left)
        return Point(x, y, pose.z - self._tool.height(1)), pose.tilt

    def move_between(self, start_us: Sequence[float], end_us: Sequence[float]) -> Point:
        """Return the disc's move along the paper's axes, whose own turn touches can't tell."""
        x, y, z = map(sub, self.disc_at(end_us)[0], self.disc_at(start_us)[0])
        return Point(*rotated(x, y, -self._errors["paper turn"]), z)

    def pulses_for(self, tip: Point) -> list[float] | None:
        angles = InverseKinematics(self._arm).solve(tip)
        return self.pulses_at(angles) if angles else None

    def misses(self, touch: Touch) -> list[float]:
        """Return by how much a touch misses in x, y and z and, on an arm with a wrist, in tilt."""
        disc, tilt = self.disc_at(touch.pulses_us)
        aim = self.on_paper(touch.mark) if touch.mark else self.on_peg(touch.peg, self._up(touch))
        off = [a - b for a, b in zip(disc, aim, strict=True)]
        # The tilt is weighed as the length that is as hard to judge.
        return [*off, tilt * self.noise / _TOUCH_DEGREES] if "wrist" in self._lines else off

    def on_paper(self, mark: Point) -> Point:
        errors = self._errors
        x, y = rotated(mark.x, mark.y, errors["paper turn"])
        return Point(x + errors["paper x"], y + errors["paper y"], mark.z + errors["slope"] * y)

    def on_peg(self, peg: str, up: float) -> Point:
        """Return the peg's axis, this far above its foot."""
        errors, guess = self._errors, self._rig.pegs[peg]
        x, y = guess.x + errors["x", peg], guess.y + errors["y", peg]
        level = fmean(each.z for each in self._rig.pegs.values()) + errors["board"]
        z = level + errors["slope"] * y + errors["z", peg] + up
        return Point(x + errors["lean x", peg] * up, y + errors["lean y", peg] * up, z)

    def readings(self, touches: Sequence[Touch], as_touched: set[str]) -> dict[str, Reading]:
        """Return the links, servos and pegs of this guess, as if each had been measured.

        The pegs in `as_touched` are put where they were touched, however that makes them lean.
        """
        readings = {f"link.{name}": [round(length, 1)] for name, length in self._links.items()}
        for joint, line in self._lines.items():
            points = getattr(self._machine.servos, joint).calibration
            for which, point in zip(("first", "second"), points, strict=True):
                angle = round(line.value(point.pulse_us), 2)
                readings[f"servo.{joint}.{which}"] = [angle, point.pulse_us]
        board = self._rig.board
        for peg in dict.fromkeys(touch.peg for touch in touches if touch.peg):
            ends = [
                self.disc_at(t.pulses_us)[0] if peg in as_touched else self.on_peg(peg, self._up(t))
                for t in touches
                if t.peg == peg
            ]
            readings[peg_reading(peg, "foot")] = list(ends[0])
            if len(ends) > 1:  # That reading is of a disc whose top is level with the peg's.
                share = 1 - self._rig.discs.thickness_of(1) / board.peg_height
                readings[peg_reading(peg, "top")] = list(ends[0].towards(ends[1], share))
        return readings

    def angles(self, pulses_us: Sequence[float]) -> Angles:
        return tuple(map(Calibration.value, self._lines.values(), pulses_us))

    def pulses_at(self, angles: Sequence[float]) -> list[float]:
        return list(map(Calibration.pulse_us, self._lines.values(), angles))

    def _up(self, touch: Touch) -> float:
        return self._rig.board.peg_height + self._errors["peg height"] if touch.top else 0.0

    def _line(self, joint: str) -> Calibration:
        """Return a servo's line, shifted and stretched about the middle of its joint's range."""
        limits = getattr(self._machine.kinematics.joints, joint)
        was, middle = (
            calibration_of(getattr(self._machine.servos, joint)),
            (limits.min + limits.max) / 2,
        )
        slope = was.us_per_unit / (1 + self._errors["scale", joint])
        angle = middle + self._errors["zero", joint]
        return Calibration(was.pulse_us(middle) - slope * angle, slope)
