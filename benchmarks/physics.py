"""Plays the shipped rigs under physics, and tests whether the check predicts how others do.

`python -m benchmarks.physics shipped [NAME ...]` or `prediction [COUNT] [FIRST_SEED]` runs a part.
"""

import sys
import time
from collections import Counter

from controller import game_for, load_rig
from controller.play.trials import Trial, TrialPlayer
from controller.rigfile import shipped_rigs
from tests.support import WOODEN, rig_with
from tests.varied_rigs import varied_game

# Lower seeds were used to choose the shipped sets, and the check's weights.
FIRST_GAME, FIRST_RIG = 1000, 5000
RIGS = 201


def shipped(*names: str) -> None:
    row = "{:18} {:>12} {:>12} {:>6}".format
    print(row("rig", "three discs", "full game", "pace"))
    rigs = {name: load_rig(name) for name in shipped_rigs()}
    rigs["mearm-wooden"] = rig_with(WOODEN, "mearm")
    for name in names or rigs:
        rig, scores, played, began = rigs[name], [], list[Trial](), time.process_time()
        for discs, count in ((3, 50), (None, 10)):
            trials = TrialPlayer(rig, game_for(rig, discs=discs))
            first = FIRST_GAME + len(played)
            played += (games := [trials.play(seed) for seed in range(first, first + count)])
            scores.append(f"{sum(not game.mishap for game in games)} of {count}")
        pace = sum(game.seconds for game in played) / (time.process_time() - began)
        print(row(name, *scores, f"{pace:.0f}x"), flush=True)
        for game in [game for game in played if game.mishap][:3]:
            print(f"  Seed {game.seed}: {game.mishap}")


def prediction(count: int = RIGS, first_seed: int = FIRST_RIG) -> None:
    """A rig finishes if it wins 8 games of 10. Play stops as soon as that is decided."""
    outcomes, lost = Counter[tuple[bool, bool]](), Counter[bool]()
    played = Counter[bool]()
    for seed in range(first_seed, first_seed + count):
        trials, losses, wins = TrialPlayer(*varied_game(seed)), list[Trial](), 0
        while wins < 8 and len(losses) < 3:
            trial = trials.play(10 * seed + wins + len(losses))
            wins += not trial.mishap
            losses += [trial] if trial.mishap else []
        risky = bool(trials.report.risks)
        outcomes[risky, wins == 8] += 1
        played[risky] += wins + len(losses)
        lost[risky] += len(losses)
        if losses and not risky:
            print(
                f"Rig {seed}, no risk, won {wins}. Seed {losses[0].seed}: {losses[0].mishap}",
                flush=True,
            )
    row = "{:10} {:>5} {:>9} {:>14}".format
    print(row("check says", "rigs", "finished", "games lost"))
    for risky in (False, True):
        rigs = outcomes[risky, True] + outcomes[risky, False]
        games = f"{lost[risky]} of {played[risky]}"
        print(row("a risk" if risky else "no risk", rigs, outcomes[risky, True], games))
    if outcomes[False, False]:
        sys.exit("The check missed a risk. `varied_game(RIG)` makes such a rig again.")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["shipped", *names]:
            shipped(*names)
        case ["prediction", *numbers]:
            prediction(*map(int, numbers))
        case _:
            sys.exit(__doc__)
