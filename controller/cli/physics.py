"""`hanoi-arm simulate --physics` plays seeded games under contact physics, and counts the wins."""

import argparse
import json
from collections.abc import Sequence
from typing import TextIO

from rich.console import Console
from rich.progress import Progress

from controller.checking.report import Report
from controller.cli.common import findings_as_json
from controller.cli.replay_file import ReplayFile
from controller.clock import VirtualClock
from controller.errors import Stopped, Unplayable
from controller.play.player import Refused
from controller.play.trials import Trial, TrialPlayer
from controller.puzzle import Game, format_position
from controller.rig import Rig
from controller.session.events import Event, Placed
from controller.text import printable, printable_lines
from controller.views.summary import describe_report
from controller.views.trials import (
    describe_errors,
    describe_losses,
    describe_score,
    describe_stop,
    describe_trial,
)


def main(arguments: argparse.Namespace, rig: Rig, game: Game, out: TextIO) -> int:
    count, first = arguments.trials or 1, arguments.seed or 0
    replay = None if arguments.html is None else ReplayFile(arguments.html, rig, rig, game)
    try:
        trials = TrialPlayer(rig, game, perfect=arguments.errors == "none")
    except Refused as refusal:
        if replay:
            replay.write(refusal.report.problems, "This rig can't play this game.", out)
        if arguments.json:
            print(json.dumps(_unplayed_as_json(refusal.report, game, count)))
        raise
    print(printable_lines(describe_report(game, trials.report)), file=out)
    print(describe_errors(rig, trials.errors), file=out, flush=True)
    played: list[Trial] = []
    stopped = False
    try:
        _play(trials, range(first, first + count), played, out)
        if arguments.html is not None:
            shown = _shown(played)
            _replay(trials, shown, ReplayFile(arguments.html, rig, shown.really, game), out)
    except (Stopped, KeyboardInterrupt):  # The second comes between two games.
        stopped = True
    if arguments.json:
        print(json.dumps(_as_json(played, game)))
    lines = [describe_stop(played, count) if stopped else describe_score(played)]
    if lost := [trial for trial in played if trial.mishap]:
        lines.append(describe_losses(lost, trials.report, replayed=replay is not None))
    if stopped and replay:
        again = f" For one, use --seed {_shown(played).seed} --trials 1." if played else ""
        lines.append(f"No replay was written.{again}")
    if stopped or lost:
        raise (Stopped if stopped else Unplayable)("\n".join(lines))
    print(*lines, file=out)
    return 0


def _shown(played: Sequence[Trial]) -> Trial:
    return next((trial for trial in played if trial.mishap), played[0])


def _play(trials: TrialPlayer, seeds: range, played: list[Trial], out: TextIO) -> None:
    """Add each game to `played` and print it. A terminal also gets a bar for all their moves."""
    console, moves = Console(file=out, soft_wrap=True), trials.report.moves
    with Progress(console=console, transient=True, disable=not out.isatty()) as progress:
        bar = progress.add_task("Playing", total=len(seeds) * moves)

        def listen(event: Event) -> None:
            if isinstance(event, Placed) and event.number:
                progress.update(bar, completed=len(played) * moves + event.number)

        for seed in seeds:
            played.append(trials.play(seed, listen))
            console.out(
                printable(describe_trial(played[-1], len(played), len(seeds))), highlight=False
            )


def _replay(trials: TrialPlayer, trial: Trial, replay: ReplayFile, out: TextIO) -> None:
    """Play a game again, and record it this time."""
    clock = VirtualClock()
    trials.play(
        trial.seed, lambda event: replay.notice(event, clock.now()), replay.recording.add, clock
    )
    if trial.mishap:
        replay.write([trial.mishap], f"Under physics, with seed {trial.seed}, it was lost.", out)
    else:
        replay.write([], "", out)


def _as_json(played: Sequence[Trial], game: Game) -> dict[str, object]:
    if not played:
        return _unplayed_as_json(Report(0), game, 0)
    lost, shown = [trial for trial in played if trial.mishap], _shown(played)
    return findings_as_json([trial.mishap for trial in lost if trial.mishap], None) | {
        "moves": shown.moves,
        "seconds": round(shown.seconds, 1),
        "position": format_position(shown.position, game.pegs),
        "trials": len(played),
        "finished": len(played) - len(lost),
        "lost_seeds": [trial.seed for trial in lost],
    }


def _unplayed_as_json(report: Report, game: Game, count: int) -> dict[str, object]:
    return findings_as_json(report.problems, report.placement) | {
        "moves": 0,
        "seconds": 0.0,
        "position": format_position(game.start, game.pegs),
        "trials": count,
        "finished": 0,
        "lost_seeds": [],
    }
