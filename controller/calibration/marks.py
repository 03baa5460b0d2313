"""The owner lays disc 1 on marks of the paper template, and redoes any touch that looks wrong."""

from functools import partial
from importlib import import_module
from statistics import fmean

from controller.calibration.pegs import PegTeacher
from controller.calibration.pulse_jogging import PulseJogger
from controller.calibration.touches import (
    SEEN_FREE,
    TOUCH,
    Touch,
    describe_mark,
    mark_heights,
    mark_touch,
    next_mark,
    tip_over,
    touches_in,
)
from controller.calibration.travelling import OVER_THE_PAPER, round_the_base, travel
from controller.calibration.wizard import Back, Wizard, WizardStep
from controller.errors import Stopped
from controller.geometry import XY, Point
from controller.parts.layout import BoardLayout
from controller.text import as_argument

PAPER = "paper.height"
UNDETERMINED = "These touches don't determine the arm, so the fit can't be saved."


def offer_template(wizard: Wizard) -> bool:
    """Ask whether to fit the arm and, if so, where the paper lies. No port is open."""
    wizard.screen.say(
        "\nThe arm's true links and angles, from touches on the paper template and the pegs.\n"
        f"`hanoi-arm parts {as_argument(wizard.file.name)} -o parts` writes the template. With the "
        "board away, tape it down flat, at about the height where the board will be. Its rings go "
        "round the base's axis and its X straight ahead, to within a centimetre."
    )
    if not wizard.choose("Is it there? Without it, only the pegs are taught."):
        wizard.saved.forget(TOUCH, PAPER)
        return False
    import_module("controller.calibration.fitting")  # A broken SciPy must show before any touch.
    if not any(name.startswith(TOUCH) for name in wizard.saved.readings):
        level = [round(min(peg.z for peg in wizard.rig().pegs.values()))]
        prompt = "The paper's height above the arm's foot, or minus its depth below"
        wizard.saved.keep(PAPER, wizard.numbers(prompt, wizard.saved.readings.get(PAPER, level)))
    return True


class MarkTeacher:
    """Chooses each mark by what the earlier ones have shown, and judges the fit at the end."""

    def __init__(self, wizard: Wizard, jogger: PulseJogger, pegs: PegTeacher) -> None:
        self._wizard, self._jogger, self._pegs = wizard, jogger, pegs
        self._marks = BoardLayout(wizard.file.rig).marks
        self._heights = mark_heights(jogger.planner.rig)
        self._skipped: list[XY] = []

    def steps(self) -> list[WizardStep]:
        numbers = range(1, len(self._heights) + 1)
        return [WizardStep(mark_touch(n), partial(self._touch, n)) for n in numbers]

    def judge(self) -> None:
        """Say what is left over, and go on until the fit is determined and no touch is in doubt."""
        wizard, say = self._wizard, self._wizard.screen.say
        redone: set[str] = set()
        while True:
            self._jogger.refit()
            if not (fit := wizard.fit()) or not (fit.determined or fit.suspects):
                say(f"\n{UNDETERMINED} It needs marks that lie well apart, and every peg.")
                if not wizard.agrees("Take the touches again?", default=True):
                    raise Stopped("Nothing is saved. The machine is holding still.")
                wizard.saved.forget(TOUCH)
                self._skipped = []
                self._redo([*self.steps(), *self._pegs.steps(list(wizard.file.rig.pegs))])
                continue
            worst = max(fit.left_over, key=fit.left_over.__getitem__)
            say(
                f"\nFitted to {len(fit.left_over)} touches. Left over: "
                f"{fmean(fit.left_over.values()):.1f} mm on average, and at most "
                f"{fit.left_over[worst]:.1f} mm, at {worst}."
            )
            # One wrong touch makes its neighbours look wrong too, so each is asked about once.
            touch = next((t for t in fit.suspects if t.subject not in redone), None)
            if touch is None:
                return
            redone.add(touch.subject)
            off = fit.suspects[touch]
            say(f"The touch at {touch} looks wrong: it is {off:.0f} mm from where the others say.")
            if touch.peg and wizard.agrees("Teach that peg again?", default=True):
                self._redo(self._pegs.steps([touch.peg]))
            elif touch.mark and wizard.agrees(
                "Touch it again, moving the board if it is in the way?", True
            ):
                self._redo_mark(touch)
            elif not wizard.agrees("Look for another that could be at fault?"):
                return

    def _redo_mark(self, touch: Touch) -> None:
        wizard = self._wizard
        self._redo([step for step in self.steps() if step.name == touch.name])
        if any(each.peg for each in self._touches()) and wizard.agrees("Has the board been moved?"):
            wizard.saved.forget(f"{TOUCH}peg,")
            self._redo(self._pegs.steps(list(wizard.file.rig.pegs)))

    def _redo(self, steps: list[WizardStep]) -> None:
        try:
            self._wizard.walk(steps)
        except Back:
            self._wizard.screen.say("Back to the fit.")

    def _touches(self) -> list[Touch]:
        return touches_in(self._wizard.file.rig, self._wizard.saved.readings)

    def _touch(self, number: int) -> None:
        wizard, jogger, name = self._wizard, self._jogger, mark_touch(number)
        self._pegs.introduce()
        wizard.saved.forget(SEEN_FREE)
        jogger.refit()
        paper, up = wizard.saved.readings[PAPER][0], self._heights[number - 1]
        marks = {touch.name: touch.mark for touch in self._touches() if touch.mark}
        mark = marks.pop(name, None)
        touched = [other.xy for other in marks.values() if other.z == paper + up]
        while mark := mark or next_mark(
            jogger.planner, self._marks, paper + up, touched, self._skipped
        ):
            on = "the other discs, stacked and centred on " if up else ""
            tip = jogger.planner.mechanism.describe(tip_over(jogger.planner, mark))
            wizard.screen.say(
                f"\nMark {number} of {len(self._heights)}: lay the disc flat on {on}"
                f"{describe_mark(mark)}, centred. The readout may be near {tip}. "
                "Press t to travel above it, or s for another mark."
            )
            jogger.at_paper = True
            jogger.trail, jogger.seen = [], partial(wizard.hints.mark, mark)
            jogger.extra_keys = {"t": partial(self._travel, mark, len(marks) < 2)}
            while jogger.until_accepted():
                if jogger.touch(name, mark):
                    return
            wizard.saved.forget(name)
            self._skipped.append(mark.xy)
            mark = None
        wizard.screen.say(f"\nMark {number}: no other mark is within reach at this height.")

    def _travel(self, mark: Point, unsure: bool) -> None:
        jogger = self._jogger
        tip, there = jogger.tip, tip_over(jogger.planner, mark)
        # The board may have been put back already, if this mark is being touched again.
        board = [jogger.planner.above(t.peg, 1).z for t in self._touches() if t.peg]
        lowest = max([there.z, *board])
        routes = [
            round_the_base(tip._replace(z=max(z, tip.z)), there._replace(z=z))
            for z in (lowest + spare for spare in OVER_THE_PAPER)
        ]
        travel(jogger, routes, ask=unsure or bool(board))
