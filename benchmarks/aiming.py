"""Plays under physics from discs that lie anywhere in their play, with and without aiming."""

from dataclasses import replace
from random import Random
from unittest.mock import patch

from controller import game_for, load_rig
from controller.physics import world
from controller.play import trials
from controller.play.simulated_machine import MockedMachine
from controller.puzzle.sighting import Sighting
from controller.rig.gripper import Jaws
from controller.rigfile import shipped_rigs
from controller.simulator.stacks import NOWHERE
from tests.play.day import SeenOffsets

SEEDS = range(1000, 1020)  # The aim was worked out on lower ones.


class Camera:
    """Stands in for a camera, and sees through the tool."""

    def __init__(self, stacks, clock, offsets):
        self._stacks, self._clock, self.offsets = stacks, clock, offsets

    def look(self, discs):
        until, stacks = self._clock.now() + 0.3, self._stacks
        while self._clock.now() < until:
            yield
        if NOWHERE in stacks.position:
            return Sighting(None, "A disc is missing.")
        return Sighting(stacks.position, "", self.offsets.of(stacks, discs) if self.offsets else ())

    def save_picture(self):
        return ""


def is_won(rig, seed: int, scattered: bool, aiming: bool) -> bool:
    game = game_for(rig, start=Random(seed).choices("AB", k=3), goal="CCC")
    play = (rig.discs.hole - rig.board.peg_diameter) / 2

    def watched(rig, physics, clock):
        machine = MockedMachine(rig, physics, clock)
        camera = Camera(physics.judge.stacks, clock, SeenOffsets(rig, seed) if aiming else None)
        unwatched = machine.environment
        machine.environment = lambda: replace(unwatched(), observer=camera)
        return machine

    with (
        patch.object(trials, "MockedMachine", watched),
        patch.object(world, "error_by_eye", (lambda _: play) if scattered else world.error_by_eye),
    ):
        return not trials.TrialPlayer(rig, game).play(seed).mishap


def main() -> None:
    row = "{:16} {:>22} {:>18} {:>16}".format
    print(row(f"won of {len(SEEDS)}", "scattered, not aimed", "scattered, aimed", "centred, aimed"))
    for name in shipped_rigs():
        if isinstance((rig := load_rig(name)).gripper, Jaws):
            ways = (True, False), (True, True), (False, True)
            scores = [sum(is_won(rig, seed, *way) for seed in SEEDS) for way in ways]
            print(row(name, *scores), flush=True)
