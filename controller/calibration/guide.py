"""Leads the owner through a calibration, from the set's measurements to one slow disc."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from controller.calibration.directions import direction_steps, read_travel
from controller.calibration.jogging import Jogger
from controller.calibration.marks import PAPER, UNDETERMINED, MarkTeacher, offer_template
from controller.calibration.measuring import check_whole_tower, measure_set
from controller.calibration.pegs import PegTeacher
from controller.calibration.practice import PracticeJogger
from controller.calibration.pulse_jogging import PulseJogger
from controller.calibration.review import is_forgiven, suspect_pegs
from controller.calibration.servos import ServoTeacher
from controller.calibration.stops import passes_a_limit
from controller.calibration.touches import TOUCH
from controller.calibration.wizard import Back, Wizard, WizardStep
from controller.checking.allowance import round_up
from controller.checking.checker import Checker
from controller.errors import BadInput, HanoiError, Stopped, Unplayable
from controller.families.pulses.rules import placeholders
from controller.families.pulses.settings import PulseArm
from controller.play.hover import hover
from controller.play.player import Player
from controller.puzzle import Game
from controller.rig import Rig, RigError
from controller.rig.gantry import Gantry
from controller.rig.pace import slowed
from controller.session.connection import connected
from controller.session.operator import Stated
from controller.session.questions import GO_AHEAD, empty_question
from controller.session.recall import ToolJournal, recall
from controller.session.session import Session

_FIRST_SPEED = 40  # percent
_CLEARED = "The discs were taken off the board for a calibration."


class Guide:
    """Runs the sections of a calibration in turn, connecting afresh for each that moves."""

    def __init__(self, wizard: Wizard, save: Callable[[], None]) -> None:
        """Take the wizard, and a function that writes its changes wherever they are to go."""
        self._wizard, self._save = wizard, save
        self._say = wizard.screen.say

    def run(self, peg: str | None) -> None:
        wizard = self._wizard
        try:
            resuming = self._offer_to_carry_on()
            # Pegs depend on the servos, so half-taught servos are finished first, pegs and all.
            if peg and not self._servos_changed() and not self._placeholders():
                self._teach_pegs([peg], with_directions=False, from_start=True)
            else:
                self._teach_everything(resuming)
            rig = self._review()
        except HanoiError as error:
            if wizard.saved.readings and not wizard.practice:
                kept = "Nothing that you taught is lost: `calibrate` will offer to carry on."
                error.args = (f"{error}\n{kept}",)
            raise
        try:
            self._try_out(rig)
        except Stopped as stop:
            raise Stopped(f"The calibration is saved, but the trial was stopped.\n{stop}") from None

    def _servos_changed(self) -> bool:
        return self._has("servo.", "link.", TOUCH)

    def _has(self, *kinds: str) -> bool:
        return any(name.startswith(kinds) for name in self._wizard.saved.readings)

    def _placeholders(self) -> list[str]:
        rig = self._wizard.rig()
        return placeholders(rig) if isinstance(rig.machine, PulseArm) else []

    def _offer_to_carry_on(self) -> bool:
        wizard = self._wizard
        if not wizard.saved.readings:
            return False
        if wizard.agrees(
            "An earlier calibration was not finished. Carry on with it?", default=True
        ):
            return True
        wizard.saved.forget("")
        return False

    def _teach_everything(self, resuming: bool) -> None:
        wizard = self._wizard
        sections: list[Callable[[bool], None]] = [lambda _: measure_set(wizard)]
        if isinstance(wizard.file.rig.machine, PulseArm):
            sections.append(self._teach_servos)
        sections.append(lambda fresh: self._teach_pegs(list(wizard.file.rig.pegs), True, fresh))
        last = self._has("checked.", "peg,", TOUCH, PAPER)
        index = len(sections) - 1 if last else int(self._has("servo."))
        index = min(index, 1) if self._placeholders() else index
        while index < len(sections):
            try:
                sections[index](not resuming)
                index += 1
            except Back:
                index, resuming = index - 1, False

    @contextmanager
    def _connected(self, rig: Rig) -> Iterator[Session]:
        with connected(Checker(rig, 1), self._wizard.environment) as session:
            self._wizard.session = session
            try:
                yield session
            except Stopped:
                session.halt_if_possible()  # An arm that was loose must not be left to fall.
                raise
            finally:
                self._wizard.session = None
                self._wizard.screen.pass_keys_on(False)

    def _teach_servos(self, from_start: bool) -> None:
        wizard, rig = self._wizard, self._wizard.rig()
        self._say("\nThe servos. Take the board away, and keep your hands clear of the arm.")
        with self._connected(rig) as session:
            session.confirm(empty_question(recall(wizard.environment.journal, rig)))
            while not wizard.choose("Every servo will jump to the middle of its travel."):
                if not (missing := self._placeholders()):
                    return
                self._say(
                    f"The pulses for {', '.join(missing)} are placeholders, so this is needed."
                )
            session.begin_by_hand(_CLEARED)
            ServoTeacher(wizard, session, rig).teach(from_start)
        self._say("\nThe servos are done. Connecting again, to start from the parked pose.")

    def _teach_pegs(self, pegs: list[str], with_directions: bool, from_start: bool) -> None:
        wizard, told = self._wizard, not with_directions
        if not told and isinstance(wizard.file.rig.machine, Gantry):
            # Before homing if it can, since an example's workspace may be more than it has.
            with self._connected(wizard.rig()) as session:
                told = read_travel(wizard, session)
        touching = self._has(TOUCH)
        # Pegs that were taught without the template are finished without it.
        if with_directions and isinstance(wizard.file.rig.machine, PulseArm):
            touching = not self._has("peg,") and offer_template(wizard)
        with self._connected(wizard.rig()) as session:
            planner = session.planner
            may_move = GO_AHEAD._replace(text="May the machine home, and move as you steer it?")
            session.prepare_to_engage(recall(wizard.environment.journal, planner.rig))
            session.confirm([] if planner.mechanism.precondition else [may_move])
            session.begin_by_hand(_CLEARED)
            session.engage()
            if with_directions:
                self._say("\nTiny moves, to check that each axis and the gripper work.")
            if not told:
                read_travel(wizard, session)
            session.set_layout(Checker(wizard.rig(), 1))
            kind = PulseJogger if touching else PracticeJogger if wizard.practice else Jogger
            jogger = kind(wizard, session)
            tip = jogger.tip
            teacher = PegTeacher(wizard, jogger)
            steps = teacher.steps(pegs)
            if isinstance(jogger, PulseJogger):
                marks = MarkTeacher(wizard, jogger, teacher)
                steps = [*(marks.steps() if with_directions else []), *steps]
                steps += [WizardStep("", marks.judge), WizardStep("", teacher.try_limits)]
            steps = [*(direction_steps(wizard, jogger) if with_directions else []), *steps]
            first = 0 if from_start else wizard.first_open(steps)
            while True:
                try:
                    wizard.walk([*steps, WizardStep("", teacher.park)], first)
                    return
                except Back:
                    # The next connection expects the tool to be where this one found it.
                    if with_directions and jogger.tip == tip:
                        raise
                    first = 0

    def _review(self) -> Rig:
        wizard = self._wizard
        asked: set[str] = set()
        while True:
            taught = wizard.taught_pegs()
            try:
                rig = wizard.rig(with_pegs=True)
            except RigError as error:
                raise BadInput(f"{error}\nTeach that peg again, with --peg.") from None
            # In practice the pegs are out of place on purpose.
            spacing = 0 if wizard.practice else wizard.saved.readings.get("set.spacing", [0])[0]
            suspects = suspect_pegs(wizard.file.rig, rig, taught, spacing)
            peg = next((peg for peg in suspects if peg not in asked), None)
            if peg is None:
                break
            asked.add(peg)
            if wizard.agrees(f"\nPeg {peg} {suspects[peg]}. Teach it again?", default=True):
                self._teach_pegs([peg], with_directions=False, from_start=True)
        differences = wizard.file.differences(wizard.changes())
        self._say("\nWhat has changed:" if differences else "\nNothing has changed.")
        self._say("\n".join(f"  {difference}" for difference in differences))
        report = check_whole_tower(rig)
        self._say("\n".join([report.explanation() or "The whole game fits.", *report.risks]))
        if wizard.fit() and passes_a_limit(report.problems):
            self._say(
                "A limit whose end stop you haven't found is kept as far inside as the fit may be "
                "out. To get that room back, calibrate again and find the stops of that joint."
            )
        stale = [peg for peg in rig.pegs if peg not in taught] if self._servos_changed() else []
        if stale:
            self._say(f"The arm has changed, so {', '.join(stale)} must be taught again too.")
        sound = self._fit_is_good(rig) and not report.problems and not stale
        if (differences or taught) and not wizard.agrees("Save this?", default=sound):
            raise Stopped("Nothing is saved.")
        self._save()
        wizard.saved.clear_after_saving(taught)
        if report.problems:
            raise Unplayable("The game doesn't fit yet. Change what it says, and calibrate again.")
        return rig

    def _fit_is_good(self, rig: Rig) -> bool:
        """Say how far out the fit may be, if there is one, and return whether that will do."""
        if not (fit := self._wizard.fit()):
            return True
        if not fit.determined:
            raise Unplayable(UNDETERMINED)
        if rig.pegs.keys() - self._wizard.taught_pegs():
            return False  # The review has said which.
        good = is_forgiven(rig, fit.doubt) and not fit.suspects
        within = f"{round_up(fit.doubt):g} mm"
        if good:
            self._say(f"The fit is good: it puts the tool within {within} of the pegs.")
        else:
            why = "a touch looks wrong" if fit.suspects else "this set forgives less"
            self._say(f"The fit is NOT good: the tool may be {within} out at the pegs, and {why}.")
        return good

    def _try_out(self, rig: Rig) -> None:
        wizard = self._wizard
        if wizard.file.rig.example and not wizard.practice:
            self._say("Some pegs are not taught yet, so the rig is still marked as an example.")
            return
        slow, (first, second, *_) = slowed(rig, _FIRST_SPEED), rig.pegs
        if wizard.agrees("\nHover over each peg, slowly?"):
            wizard.hints.set_out(())
            hover(slow, wizard.environment)
        if wizard.agrees(f"\nMove one disc, slowly? Put disc 1 alone on {first} first."):
            wizard.hints.set_out((first,))
            journal = wizard.environment.journal
            # A game that is waiting to be resumed keeps its goal.
            if (last := recall(journal, rig)) and last.position != last.goal:
                journal = ToolJournal(journal, rig)
            game = Game(tuple(rig.pegs), (first,), (second,))
            Player(slow, replace(wizard.environment, journal=journal)).play(game, Stated.BOARD)
