"""Plays an exhibit's day on several machines, and counts how often it needs a person."""

from collections import Counter
from dataclasses import replace
from unittest.mock import patch

from controller import game_for
from controller.errors import MachineError
from controller.play.aiming import Aim
from controller.play.player import Player
from controller.play.simulated_machine import SimulatedMachine
from controller.play.watched_runner import WatchedRunner
from controller.puzzle.sighting import Sighting
from controller.rigfile import shipped_rigs
from controller.session.operator import Asking
from tests.play.day import FAULTS, UNREAD, Agenda, Day, LimitedCamera
from tests.support import rig_with

# Each machine's share of the 10,000 moves. A printer moves its board, so it must park to be seen.
MOVES = {
    "eezybotarm-mk2": 2500,
    "mearm-maestro": 1000,
    "al5d-ssc32": 1000,
    "so101": 700,
    "dobot-magician": 2000,
    "bench-ring": 2200,
    "ender3-magnet": 300,
    "ender3-fork": 300,
}
DROPPING = {"bench-ring": {"gripper.drop": 60}}
ROOM_TO_DROP = {
    "discs.diameters": [22, 27, 32, 37],
    "gripper.finger.overhang": 10,
    "gripper.throat": 34,
}


def day_on(name: str, seed: int, often: float = 1, reckless: bool = False) -> Day:
    rig = rig_with(DROPPING.get(name, {}), name)
    faults = {fault: often * chance for fault, chance in FAULTS.items()}
    discs, printer = min(4, len(rig.discs.diameters)), name.startswith("ender")
    return Day(rig, discs, seed, faults, reckless, unread=UNREAD, only_when_parked=printer)


def summary(*days: Day) -> str:
    def total(name: str) -> int:
        return sum(getattr(day, name) for day in days)

    mishaps = [mishap for day in days for mishap in day.table.mishaps]
    return (
        f"{sum(day.table.moves for day in days):,} moves, {total('wins')} wins, "
        f"{total('false_wins')} false, {total('followed')} collisions with a disc that had just "
        f"fallen onto its target, {len(mishaps)} other mishaps, "
        f"{sum(day.calls.total() for day in days)} calls for a person"
    )


def details(*days: Day) -> None:
    for title, name in ("faults", "faults"), ("a person was called", "calls"):
        counts = sum((getattr(day, name) for day in days), Counter())
        print(f"{title}:", *(f"  {n:4} {what}" for what, n in counts.most_common()), sep="\n")
    if harm := [day.table.mishaps[0] for day in days if day.table.mishaps]:
        raise SystemExit(f"The day did harm. {harm[0]}")
    if any(day.false_wins for day in days):
        raise SystemExit("The day had a false win.")


def whole_day() -> None:
    days = []
    for seed, (name, moves) in enumerate(MOVES.items(), 100):
        days.append(day_on(name, seed).play(moves))
        print(f"{name}: {summary(days[-1])}", flush=True)
    print(f"day: {summary(*days)}")
    details(*days)


def without_guards() -> None:
    """Show that the day can fail, and what visitors do who restack under the moving tool."""
    with patch.object(WatchedRunner, "_fetch", WatchedRunner.__base__._fetch):
        print("with no look before a grip:", summary(day_on("bench-ring", 0).play(500)))
    with patch.object(WatchedRunner, "finish", WatchedRunner.park):
        print("with no look at the goal:", summary(day_on("bench-ring", 0, often=4).play(500)))
    with patch.object(Aim, "see"):
        print("with no aim at visitors' discs:", summary(day_on("al5d-ssc32", 0).play(500)))
    for drop in 0, 40:
        rig = rig_with(ROOM_TO_DROP | {"gripper.drop": drop})
        day = Day(rig, 4, 0, {"dropped disc": 1 / 2}).play(300)
        print(f"with a fall in every other move, and jaws with drop: {drop}:", summary(day))
    print("with reckless visitors:", summary(day_on("bench-ring", 0, 4, reckless=True).play(300)))


def added_time() -> None:
    for name in shipped_rigs():
        if (rig := rig_with(name=name)).gripper.kind == "stylus":
            continue
        game, seconds = game_for(rig, discs=min(4, len(rig.discs.diameters))), []
        for watched in False, True:
            machine = SimulatedMachine(rig, game.start)
            camera = LimitedCamera(machine, rig, only_when_parked=True) if watched else None
            environment = replace(machine.environment(), observer=camera)
            seconds.append(Player(rig, environment).play(game).seconds)
        print(f"{name}: parking for every look adds {seconds[1] / seconds[0] - 1:.1%}")


class Rendered:
    """Reads drawn pictures. No hand is drawn, so a hand is a refusal here too."""

    def __init__(self, observer, limits: LimitedCamera) -> None:
        self._observer, self._limits = observer, limits
        self.save_picture, self.find_tool = observer.save_picture, observer.find_tool

    def look(self, discs: int) -> Asking[Sighting]:
        return self.look_past((), discs)

    def look_past(self, path, discs: int) -> Asking[Sighting]:
        if self._limits.lost:
            raise MachineError("Lost the camera.")
        if not self._limits.hands:
            sighting = yield from self._observer.look_past(path, discs)
            if not self._limits.hands:
                return sighting
        return Sighting(None, "A hand is in the way.")


def through_the_reader(name: str = "eezybotarm-mk2", moves: int = 60) -> None:
    from controller.camera.simulated import SimulatedCamera

    rig, faults = rig_with(name=name), {fault: 4 * chance for fault, chance in FAULTS.items()}
    camera = SimulatedCamera(rig, rig, clock := Agenda())
    day = Day(rig, 3, 0, faults, clock=clock, watcher=camera.see)
    day.observer = Rendered(camera.observer, day.camera)
    print(f"{name}, through the reader: {summary(day.play(moves))}")
    details(day)


def main() -> None:
    whole_day()
    without_guards()
    added_time()
    through_the_reader()
