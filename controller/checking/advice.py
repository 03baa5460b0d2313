"""Works out the changes that remove a rig's risks, and tries them before they are advised."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from typing import Any, NamedTuple, TypeVar

from controller.checking.accuracy import HOPELESS, OFF, shortfalls
from controller.checking.allowance import (
    Allowance,
    Change,
    change,
    furthest,
    least_thickness,
    round_down,
    round_up,
    smallest_disc,
    taller_gap,
)
from controller.checking.landing import room_round_hole
from controller.checking.report import Problem
from controller.motion.planner import Planner
from controller.rig import Rig
from controller.rig.arm import ArmMachine
from controller.rig.fields import Section
from controller.rigfile.kinds import cross_check

_Section = TypeVar("_Section", bound=Section)
Judge = Callable[[Rig], list[Problem]]

_ROUNDS, _TRIES = 5, 4
_LARGEST = 250.0  # millimetres, of anything that is advised
# A problem with one of these keys is cured by adding so many times its shortfall to the key.
_ENLARGED = {
    "gripper.opening.max": 1,
    "gripper.throat": 1,
    "gripper.finger.length": 1,
    "gripper.slot": 1,
    "gripper.bore": 2,
}


class _Risk(NamedTuple):
    allowances: list[Allowance]  # that are too small, or will be once the advice is taken
    cures: list[Change]  # for the problems that the advice would bring

    @property
    def incurable(self) -> Allowance | None:
        return next((allowance for allowance in self.allowances if not allowance.changes), None)

    @property
    def changes(self) -> list[Change]:
        own = [each for allowance in self.allowances for each in allowance.changes]
        return [] if self.incurable else own + self.cures


def risks_of(planner: Planner, judge: Judge) -> list[str]:
    """Describe at most one risk in putting a disc down, and one in picking it up.

    `judge` returns the problems that a changed rig would add to the game.
    """
    rig = planner.rig
    if (stated := rig.machine.accuracy) is not None and stated > HOPELESS:
        return [
            f"{OFF.format(f'{stated:g} mm')}, which no set forgives.\n  Check machine.accuracy "
            f"({rig.source.locate('machine.accuracy')}), which is in millimetres."
        ]
    risks = [_Risk(allowances, []) for allowances in shortfalls(planner)]
    obstacles = _try_out(planner, risks, judge)
    advice = None if obstacles is None else _advice(risks)
    words = [_in_words(planner, risk, advice) for risk in risks if risk.allowances]
    if obstacles:
        changes = "those changes" if len(words) == 1 else "the changes for both risks"
        words[-1] += "\n    ".join([f"\n  With {changes}, more must change:", *obstacles])
    return words


def widened(diameters: Iterable[float], smallest: float) -> tuple[float, ...]:
    """Return the discs' diameters with a new smallest one, and the same steps between them."""
    first, *others = diameters
    return smallest, *(diameter + smallest - first for diameter in others)


def _try_out(planner: Planner, risks: list[_Risk], judge: Judge) -> list[str] | None:
    """Add to the risks whatever their advice calls for, and describe what would still be wrong.

    Return None if the advice defeats itself, or grows beyond any set that could be made.
    """
    for tries_left in reversed(range(_TRIES)):
        rig = _follow(planner, risks)
        if not (advised := [risk for risk in risks if risk.changes]):
            return []
        known = {path for path, _ in cross_check(planner.rig)}  # such as placeholder pulses
        broken = {".".join(map(str, at)): text for at, text in cross_check(rig) if at not in known}
        advice = _advice(risks)
        if max(each.value for each in advice.values()) > _LARGEST:
            return None
        if tries_left and broken.keys() & {"discs.hole", "discs.chamfer"}:
            advised[0].cures.append(room_round_hole(rig))
            continue
        if broken.keys() & advice.keys():
            return None
        if broken:
            return [f"{rig.source.locate(key)}: {text}" for key, text in broken.items()]
        problems = judge(rig)
        cures = [cure for problem in problems for cure in _cures(rig, problem)]
        if not (cures and tries_left):
            break
        advised[-1].cures.extend(cures)
    return [f"{p.what}. {p.remedy} ({p.key}, {p.where})." for p in problems]


def _follow(planner: Planner, risks: list[_Risk]) -> Rig:
    """Return the rig as advised. One change can call for another, as a hole does for a fork."""
    for _ in range(_ROUNDS):
        if not (advice := _advice(risks)):
            break
        changed = Planner(_changed(planner.rig, advice), planner.mechanism, len(planner.tower))
        for risk, more in zip(risks, shortfalls(changed), strict=True):
            # What fails only once the advice is taken is no risk of its own.
            cause = risk if risk.allowances else next(r for r in risks if r.allowances)
            cause.allowances.extend(more)
        if _advice(risks) == advice:
            break
    return _changed(planner.rig, _advice(risks))


def _advice(risks: list[_Risk]) -> dict[str, Change]:
    advice = furthest(each for risk in risks for each in risk.changes)
    peg, taper = advice.get("board.peg_diameter"), advice.get("board.peg_taper")
    if peg and taper:  # The taper may have been chosen for a thicker peg.
        advice[taper.key] = taper._replace(value=min(taper.value, round_down(peg.value / 2)))
    return advice


def _cures(rig: Rig, problem: Problem) -> Iterator[Change]:
    """Yield the changes that cure a problem, if it needs only a larger part or no drop."""
    key, lack = problem.key, problem.shortfall
    if key in _ENLARGED:
        now: Any = reduce(getattr, key.split("."), rig)
        yield change(key, round_up(now + _ENLARGED[key] * lack))
    elif key == "gripper.radius" and rig.gripper.kind == "magnet":
        yield change(key, round_up(rig.gripper.radius + lack))
    elif key == "gripper.drop":
        yield change(key, 0)
    elif key == "discs.gap":
        yield from taller_gap(rig, rig.discs.gap + lack)
    elif key == "discs.thickness":
        yield change(key, round_up(least_thickness(rig) + lack))
    elif key == "discs.diameters":
        yield smallest_disc(rig.discs.diameter_of(1) + 2 * lack)


def _changed(rig: Rig, changes: dict[str, Change]) -> Rig:
    def changed(section: _Section, path: list[str], value: Any) -> _Section:
        key, *rest = path
        now = getattr(section, key)
        if rest:
            value = changed(now, rest, value)
        elif key == "diameters":
            value = widened(now, value)
        elif isinstance(now, tuple):
            value = tuple(max(each, value) for each in now)
        return section.model_copy(update={key: value})

    for key, each in changes.items():
        rig = changed(rig, key.split("."), each.value)
    return rig


def _without_room_to_take_up(planner: Planner) -> str | None:
    """Return a peg at which the base can't turn far enough back to take up its backlash."""
    take_up = planner.take_up
    needed = take_up.backlash + take_up.dead_band
    places = {peg: planner.hold(peg, planner.tower[:1]).base for peg in planner.rig.pegs}
    return next((peg for peg, place in places.items() if take_up.room(place) < needed), None)


def _in_words(planner: Planner, risk: _Risk, advised: dict[str, Change] | None) -> str:
    """Describe a risk's worst allowance, with advice that cures them all."""
    locate, machine = planner.rig.source.locate, planner.rig.machine
    advice = "No change of the set allows for that. Use jaws, or mount the tool on a spring."
    if risk.changes and advised is None:
        advice = "No set of a sensible size allows for that, so make the machine more accurate."
    elif risk.changes and advised:
        *first, last = (
            f"{words.format(f'{value:g} {unit}')} ({key}, {locate(key)})"
            for words, key, value, unit in map(advised.__getitem__, furthest(risk.changes))
        )
        advice = f"To allow for that, use {', '.join(first)}{' and ' if first else ''}{last}."
    if isinstance(machine, ArmMachine) and machine.backlash == 0:
        where = locate("machine.backlash")
        advice += f" Or delete `backlash: 0` ({where}), so that the backlash is taken up."
    elif cramped := _without_room_to_take_up(planner):
        advice += (
            f" Or move the board (`hanoi-arm place`): at peg {cramped} the base is too near its "
            f"limit ({locate('machine.kinematics.joints.base.min')}) to take up its backlash."
        )
    worst = risk.incurable or risk.allowances[0]
    size, words, unit = worst.error
    error = words.format(f"{size:g} {unit}")
    what = worst.what.format(f"{round_down(max(worst.forgives, 0)):g} {unit}")
    return f"{error}, but {what}.\n  {advice}"
