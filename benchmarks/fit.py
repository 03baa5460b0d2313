"""Calibrates practice arms through the guide, and measures how near the fit puts the tool."""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

from controller import game_for, simulate
from controller.calibration.readings import Readings
from controller.calibration.review import is_forgiven
from controller.calibration.touches import SEEN_FREE, TOUCH
from controller.errors import HanoiError
from controller.rig import Rig
from tests.sloppy_owner import SloppyOwner, blundered, drawer_arm, error_at_pegs
from tests.support import rig_file, rig_with

RIGS = "kit-6dof", "eezybotarm-mk2", "braccio", "mearm", "al5d"
FIRST_SEED, ARMS = 1000, 100  # The fit was developed on seeds under 100.
AIM_MM, AIM_SHARE = 2.0, 0.95


class Tally:
    def __init__(self, touches: str) -> None:
        self.count: Counter[str] = Counter()
        self._touches = touches
        self._errors: list[float] = []

    def calibrate(self, name: str, really: Rig, seed: int, readings: Readings) -> Readings:
        """Calibrate an arm, carrying on from these readings, and return all that were taken."""
        with tempfile.TemporaryDirectory() as folder:
            owner = SloppyOwner(rig_file(Path(folder), {"example": True}, name), really, seed)
            owner.wizard.saved.readings = dict(readings)
            try:
                saved = owner.calibrate()
            except HanoiError:
                saved = None
        self.count.update(arms=1, named=bool(owner.heard("looks wrong:")))
        if not owner.heard("The fit is"):
            print(f"  seed {seed}, {name}, {self._touches}: no fit", flush=True)
            return {}
        fitted = saved or owner.wizard.rig(with_pegs=True)
        self._errors.append(error := error_at_pegs(fitted, really))
        good = bool(owner.heard("The fit is good"))
        problems = (
            simulate(saved, game_for(saved, discs=3), really=really).problems if saved else []
        )
        self.count.update(near=error <= AIM_MM, good=good, saved=bool(saved))
        self.count.update(wrongly=good and not is_forgiven(fitted, error), lost=bool(problems))
        if error > AIM_MM or problems or not good:
            verdict = f"{error:.1f} mm, called {'good' if good else 'not good'}"
            print(f"  seed {seed}, {name}, {self._touches}: {verdict}", *problems[:1], flush=True)
        return owner.readings

    def __str__(self) -> str:
        count, errors = self.count, self._errors
        return (
            f"{count['arms']} arms, {self._touches}: {len(errors)} fitted, {count['near']} within "
            f"{AIM_MM:g} mm (median {median(errors):.2f}, worst {max(errors):.2f}), "
            f"{count['named']} with a touch named, {count['good']} called good, {count['wrongly']} "
            f"of them wrongly. {count['saved']} passed the check, and {count['lost']} of those "
            "lost a game of three discs."
        )


def main(arms: int = ARMS) -> None:
    """Each arm is calibrated, and then carried on from the same touches with one made a blunder."""
    sound, spoilt = Tally("sound touches"), Tally("one 3 to 25 mm off")
    for done, seed in enumerate(range(FIRST_SEED, FIRST_SEED + arms), 1):
        name, seeded = RIGS[seed % len(RIGS)], random.Random(seed)
        really = drawer_arm(rig_with(name=name), seeded)
        if readings := dict(sound.calibrate(name, really, seed, {})):
            touch = seeded.choice(
                [each for each in readings if each.startswith(TOUCH) and each != SEEN_FREE]
            )
            readings[touch] = blundered(readings[touch], really, seeded, seeded.uniform(3, 25))
            readings.pop(SEEN_FREE, None)
            spoilt.calibrate(name, really, seed, readings)
        if done % 20 == 0 or done == arms:
            print(sound, spoilt, sep="\n", flush=True)
    if sound.count["near"] < AIM_SHARE * arms:
        sys.exit(f"The fit is within {AIM_MM:g} mm on too few arms.")
    if sound.count["wrongly"] or spoilt.count["wrongly"]:
        sys.exit("A fit that is further out than its set forgives was called good.")
