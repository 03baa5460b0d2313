"""Words the results of games under physics."""

from collections import defaultdict
from collections.abc import Sequence

from controller.checking.report import Report
from controller.kinematics.motor_errors import NO_ERRORS
from controller.play.trials import Trial
from controller.rig import Rig
from controller.rig.arm import ArmMachine
from controller.rig.fields import MotorErrors
from controller.text import plural
from controller.views.durations import human_duration

_MOST_SEEDS = 5  # listed for one cause


def describe_errors(rig: Rig, errors: MotorErrors) -> str:
    if errors == NO_ERRORS:
        return "The motors are perfect, and the pegs are exactly where the rig says."
    backlash, dead_band, droop, lag = (f"{round(each, 2):g}" for each in errors)
    found = f"Each axis has {backlash} mm of backlash"
    if isinstance(rig.machine, ArmMachine):
        found = (
            f"Each joint has {backlash}° of backlash, a dead band of {dead_band}°, {droop}° of "
            f"droop at stall, and about {lag} s of lag"
        )
    return f"{found}. These figures are assumptions, unless the rig gives them."


def describe_trial(trial: Trial, number: int, count: int) -> str:
    outcome = f"finished {plural(trial.moves, 'move')} in {human_duration(trial.seconds)}."
    if trial.mishap:
        outcome = f"lost. {trial.mishap}"
    return f"Game {number} of {count}, seed {trial.seed}: {outcome}"


def describe_score(played: Sequence[Trial]) -> str:
    advice = " One game proves little, so try --trials 20." if len(played) == 1 else ""
    return _tally(played) + advice


def describe_stop(played: Sequence[Trial], count: int) -> str:
    if not played:
        return "The simulation was stopped before any game had ended."
    stop = f"The simulation was stopped after {len(played)} of {plural(count, 'game')}."
    return f"{stop}\n{_tally(played)}"


def _tally(played: Sequence[Trial]) -> str:
    finished = sum(not trial.mishap for trial in played)
    return f"Under physics, {finished} of {plural(len(played), 'game')} finished."


def describe_losses(lost: Sequence[Trial], report: Report, replayed: bool) -> str:
    """List what lost the games, commonest first, and say what to do."""
    seeds = defaultdict(list)
    for trial in lost:
        assert trial.mishap
        seeds[trial.mishap.what].append(str(trial.seed))
    lines = [
        f"  {len(each)} lost: {what} ({'seed' if len(each) == 1 else 'seeds'} "
        f"{', '.join(each[:_MOST_SEEDS])}{', ...' if len(each) > _MOST_SEEDS else ''})."
        for what, each in sorted(seeds.items(), key=lambda cause: -len(cause[1]))
    ]
    if report.risks:
        lines.append("`hanoi-arm check` names this rig's risks, and the changes that remove them.")
    if not replayed:
        lines.append("Add --html FILE to watch the first lost game.")
    return "\n".join(lines)
