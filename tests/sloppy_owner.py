"""Someone who calibrates a simulated servo arm through the guide, and whose every touch is off."""

import math
import random
import re
from pathlib import Path

from controller import game_for
from controller.calibration.guide import Guide
from controller.calibration.practice import PracticeHints, with_pegs_off
from controller.calibration.practice_arm import with_links_off, with_servos_off
from controller.calibration.saved_readings import SavedReadings
from controller.calibration.steering import STEP_SIZES
from controller.calibration.wizard import Wizard
from controller.checking.checker import Checker
from controller.families.pulses.calibration import calibration_of
from controller.geometry import Point
from controller.kinematics import kinematics_of
from controller.kinematics.inverse import InverseKinematics
from controller.motion.planner import Planner
from controller.play.simulated_machine import SimulatedMachine
from controller.rig.layout import with_pegs_moved
from controller.rigfile.writing import RigFile
from controller.session.environment import Environment
from controller.session.operator import Operator

WAYS = ("left", "right"), ("down", "up"), ("[", "]"), (",", ".")
TOUCH_MM, TILT_DEGREES = 1.0, 2.0
_MOST_KEYS, _MOST_TRIES = 150, 40


def drawer_arm(rig, seeded):
    """Return a practice arm of any proportions, with its board moved to where it can play."""
    middle = Planner.for_rig(rig, 1).hold(list(rig.pegs)[1], (1,)).base
    angles = InverseKinematics(rig.machine.kinematics).solve(middle)
    while True:
        arm = with_links_off(with_servos_off(rig, seeded), seeded)
        x, y, z = kinematics_of(arm.machine.kinematics).forward(angles).tip
        x, y, z = x - middle.x, y - middle.y, z - middle.z
        arm = with_pegs_moved(
            arm, arm.pegs, lambda p, x=x, y=y, z=z: Point(p.x + x, p.y + y, p.z + z)
        )
        arm = with_pegs_off(arm, seeded, together=False)
        if Checker(arm, len(rig.discs.diameters)).fits(game_for(arm)):
            return arm


def error_at_pegs(taught, really):
    """Return the most that the real tool misses by, at each level of each peg and just above it."""
    discs = len(really.discs.diameters)
    believed, true = Planner.for_rig(taught, discs), Planner.for_rig(really, discs)
    arm, inverse = kinematics_of(really.machine.kinematics), believed.mechanism.inverse

    def places(planner):
        for peg in really.pegs:
            for count in range(1, discs + 1):
                yield planner.hold(peg, planner.tower[:count]).base
            yield planner.above(peg, 1)

    def reached(place):
        angles = (
            calibration_of(getattr(really.machine.servos, joint)).value(
                calibration_of(getattr(taught.machine.servos, joint)).pulse_us(angle)
            )
            for joint, angle in zip(arm.joints, inverse.solve(place), strict=True)
        )
        return arm.forward(tuple(angles)).tip

    return max(map(math.dist, map(reached, places(believed)), places(true)))


def any_direction(seeded, length):
    vector = [seeded.gauss(0, 1) for _ in range(3)]
    return [length * part / math.hypot(*vector) for part in vector]


def blundered(reading, really, seeded, length):
    """Return a touch's reading as it would be with the disc this much further off."""
    arm = kinematics_of(really.machine.kinematics)
    lines = [calibration_of(getattr(really.machine.servos, joint)) for joint in arm.joints]
    pulses = reading[-len(lines) :]
    pose = arm.forward(tuple(line.value(us) for line, us in zip(lines, pulses, strict=True)))
    tilted = really.machine.kinematics.model_copy(update={"pitch": arm.pitch + pose.tilt})
    while True:
        place = Point(*map(sum, zip(pose.tip, any_direction(seeded, length), strict=True)))
        if angles := InverseKinematics(tilted).solve(place):
            pulses = (line.pulse_us(angle) for line, angle in zip(lines, angles, strict=True))
            return [*reading[: -len(lines)], *pulses]


class SloppyOwner(PracticeHints):
    """Measures no link, teaches no servo, and takes Enter for an answer unless told otherwise."""

    def __init__(self, path, really, seed, answers=()):
        self.machine = SimulatedMachine(really, ())
        super().__init__(really, self.machine, seed)
        self.really, self.seeded, self.said = really, random.Random(seed), []
        self.touches = 0
        level = min(peg.z for peg in really.pegs.values())
        self.answers = {
            **dict(answers),
            "Every servo will jump|Watch the tool|it should grip|backlash takes": "s",
            "The paper's height": f"{level:.0f}",
            "Is the way clear|Is the arm in that pose|holding nothing|Go on anyway": "y",
            "Teach it again|Take the touches again": "n",
        }
        self._steering, self._aim, self._size = False, None, None
        environment = Environment(self.machine.environment().open_link, Operator((), self))
        saved = SavedReadings(Path(path).with_name("readings.json"))
        self.wizard = Wizard(RigFile(path), saved, self, environment, self, practice=True)

    def calibrate(self):
        wizard = self.wizard
        self.readings = wizard.saved.readings

        def save():
            self.readings = wizard.saved.readings
            wizard.file.save(wizard.changes())

        try:
            Guide(wizard, save).run(None)
        finally:
            self.readings = wizard.saved.readings or self.readings
        return wizard.file.rig

    def heard(self, pattern):
        return [text for text in self.said if re.search(pattern, text)]

    def say(self, text):
        self.said.append(text)
        if re.match(r"\n(Mark \d+ of|Peg \S+:)|The disc is no higher", text):
            self._plan = self._steer(text)

    def readout(self, text):
        pass

    def _to_go(self, place):
        self._aim = place
        return ""

    def pass_keys_on(self, passing):
        self._steering, self._aim = passing, None

    def keys(self):
        if not (self._steering and self._aim):
            return []
        aim, self._aim = self._aim, None
        self._place = aim
        return next(self._plan)

    def ask(self, prompt):
        self.said.append(prompt)
        yield
        if "free to turn further" in prompt:
            return "n" if self._planner.mechanism.excess(self._table.pose.tip) else "y"
        if "go round the pegs" in prompt:
            self._table.mishaps.clear()
        elif "turn freely" in prompt and "turn freely" not in self.answers:
            return "n" if any("driven past" in m.what for m in self._table.mishaps) else "y"
        return next((a for pattern, a in self.answers.items() if re.search(pattern, prompt)), "")

    def yes_or_no(self, text, default=False):
        return {"y": True, "n": False, "": default}[(yield from self.ask(text))]

    def confirm(self, question):
        return self.yes_or_no(question.text)

    def _steer(self, text):
        wrist = "wrist" in self._planner.mechanism.kinematics.joints
        tilt = self.seeded.uniform(-TILT_DEGREES, TILT_DEGREES) * wrist
        if "Mark" in text and self._planner.mechanism.excess(self._place):
            yield ["s"]
        self._size = None
        if "Press t" in text:
            yield ["t"]
        stuck = 0
        # A PCA9685 moves in steps of a millimetre, so it may take several tries to be this far off.
        # If none of its steps is, the owner settles for one that is further off, never nearer.
        for tries in range(2 * _MOST_TRIES):
            aim = map(sum, zip(self._place, any_direction(self.seeded, TOUCH_MM), strict=True))
            arrived = yield from self._go_to((*aim, tilt))
            miss = math.dist(self._table.pose.tip, self._place)
            if arrived and 0.9 < miss / TOUCH_MM < 1.15 + 0.04 * max(0, tries - _MOST_TRIES):
                self.touches += 1
                yield ["enter"]
            stuck += not arrived and self._refused
            if stuck > 3:
                break
        yield ["s"]

    def _go_to(self, aim):
        blocked, near, self._refused = set(), 0.1, False
        for _ in range(_MOST_KEYS):
            pose = self._table.pose
            to_go = [a - b for a, b in zip(aim, (*pose.tip, pose.tilt), strict=True)]
            if max(map(abs, to_go)) < near:
                return True
            free = [axis for axis in range(4) if axis not in blocked and abs(to_go[axis]) >= near]
            if not free:
                break
            axis = max(free, key=lambda axis: abs(to_go[axis]))
            size = max((k for k, s in STEP_SIZES.items() if s <= abs(to_go[axis])), default="1")
            near += 0.02 * (abs(to_go[axis]) < 2)
            if size != self._size:
                self._size = size
                yield [size]
            heard = len(self.said)
            yield [WAYS[axis][to_go[axis] > 0]]
            refused = len(self.said) > heard and "Go on in small" not in self.said[-1]
            self._refused |= refused
            blocked = blocked | {axis} if refused else set()
        return False
