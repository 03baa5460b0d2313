"""Draws seeded rigs that pass the check, on both sides of the line between a risk and none."""

import random
import re

from controller import check, game_for
from controller.checking.advice import widened
from controller.rig import RigError
from controller.rig.arm import ArmMachine
from controller.rig.gripper import Jaws, SideJaws
from controller.rigfile import shipped_rigs
from tests.random_rigs import KINDS, random_rig
from tests.support import rig_with

_ROUNDS_OF_ADVICE = 3


def advice_in(messages):
    """Read as an owner would: each length, and the key that follows it."""
    changes = {}
    for message in messages:
        for value, key in re.findall(
            r"(-?[\d.]+) (?:mm|s\b)[^()]*\(([\w.]+), ", message.split("\n")[1]
        ):
            changes[key] = max(float(value), changes.get(key, 0), key=abs)
    if smallest := changes.pop("discs.diameters", None):
        changes["discs.diameters"] = lambda was: list(widened(was, smallest))
    return changes


def varied_rig(seed, seeded):
    """A rig's name and changes. Odd seeds vary a shipped set, and even ones draw a new gripper."""
    if seed % 2:
        name = sorted(shipped_rigs())[seed // 2 % len(shipped_rigs())]
        changes = _other_set(seeded, rig_with({}, name))
    else:
        machine, gripper = seeded.choice(KINDS)
        name, changes = machine.rig, random_rig(seeded, machine, gripper, discs=3)[1]
    return name, changes | _other_errors(seeded, rig_with(changes, name))


def varied_game(seed):
    """A rig that the check passes, and a whole tower of three discs on it.

    Two owners in three follow the check's advice, which leaves their rig with only just no risk.
    """
    seeded = random.Random(seed)
    for _ in range(1000):
        try:
            name, changes = varied_rig(seed, seeded)
            for _ in range(_ROUNDS_OF_ADVICE if seed % 3 else 1):
                rig = rig_with(changes, name)
                report = check(rig, game := game_for(rig, discs=3))
                if report.problems or not report.risks:
                    break
                changes = with_advice(changes, rig, report.risks)
        except RigError:
            continue
        if not report.problems:
            return rig, game
    raise AssertionError(f"Seed {seed} gives no rig that the check passes.")


def with_advice(changes, rig, risks):
    advice = advice_in(risks)
    if widen := advice.get("discs.diameters"):
        advice["discs.diameters"] = widen(list(rig.discs.diameters))
    return {key: value for key, value in changes.items() if key not in advice} | advice


def _other_set(seeded, rig):
    board, discs, gripper, uniform = rig.board, rig.discs, rig.gripper, seeded.uniform
    changes = {
        "clearance": rig.clearance * uniform(0.4, 1.2),
        "discs.diameters": list(discs.diameters[:3]),
        "discs.thickness": discs.thickness * uniform(0.75, 1.1),
        "gripper.settle": gripper.settle * seeded.choice([0, 0.5, 1, 1]),
    }
    if board.peg_height:
        changes |= {
            "discs.hole": board.peg_diameter
            + (discs.hole - board.peg_diameter) * uniform(0.2, 1.1),
            "board.peg_taper": seeded.choice([0, board.peg_taper]),
            "discs.chamfer": seeded.choice([0, discs.chamfer]),
        }
        if gripper.kind != "fork":
            changes["gripper.drop"] = seeded.choice([0, 0, 0, 50])
    if isinstance(gripper, Jaws):
        changes["gripper.squeeze"] = gripper.squeeze * uniform(0.3, 1.5)
    if isinstance(gripper, SideJaws):
        changes["gripper.finger.overhang"] = gripper.finger.overhang * uniform(0.3, 1.5)
    return changes


def _other_errors(seeded, rig):
    choices = [{}, {}, {"machine.accuracy": seeded.uniform(0.1, 1)}]
    if isinstance(rig.machine, ArmMachine):
        choices += [
            {"machine.backlash": 0},
            {"machine.backlash": seeded.uniform(0.3, 2.5)},
            {"machine.dead_band": seeded.uniform(0.1, 1), "machine.droop": seeded.uniform(1, 8)},
            {"machine.accuracy": seeded.uniform(1, 4)},
        ]
    return seeded.choice(choices)
