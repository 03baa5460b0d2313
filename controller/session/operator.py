"""The operator is the person in charge of the machine, who answers its questions."""

from collections.abc import Collection, Generator, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol, TypeVar, runtime_checkable

from controller.errors import BadInput
from controller.geometry import Point
from controller.motion.steps import Line
from controller.puzzle import Position
from controller.puzzle.sighting import Sighting

_Answer = TypeVar("_Answer")
Asking = Generator[None, None, _Answer]  # yields until there is an answer


class Question(NamedTuple):
    text: str
    option: str  # the option that answers it in advance, or nothing if only a person can
    meaning: str  # what that option says
    reminder: str = ""  # It is said first, even if the option has answered.


class Stated(Enum):
    """Tells how much the options have said about where the discs start."""

    NOTHING = auto()
    TOWER = auto()  # where this game's discs are, but not that no others are on the board
    BOARD = auto()
    JOURNAL = auto()  # --continue: wherever the journal or the observer has them

    @classmethod
    def by(cls, start: str | None, source: str | None) -> "Stated":
        """Return what --start and --from say."""
        if start is not None:
            return cls.BOARD
        return cls.NOTHING if source is None else cls.TOWER


class Uncertainty(NamedTuple):
    """Holds what the journal knows of the discs, for whoever is asked to look at them."""

    text: str
    pegs: tuple[str, ...]
    discs: int
    positions: Sequence[Position]  # none if they could be anywhere
    loose_disc: int | None
    can_hold: bool  # whether the machine could carry on with a disc in its gripper


class ObservedPosition(NamedTuple):
    position: Position
    holding: bool = False


class Observer(Protocol):
    """An observer, such as a camera, sees the discs without asking anybody."""

    def look(self, discs: int) -> Asking[Sighting]:
        """Take one look, at the board as it is after the first `next`, and return what it shows.

        `discs` are in play, and any other on the board is a reason to give no position. Raise
        MachineError if the observer is lost. The game does the looking again, and the waiting
        for a still view. It steps this while the machine moves, so each step must return within
        milliseconds, and it may close a look that is unfinished.
        """

    def save_picture(self) -> str:
        """Keep what the last look saw, and return the file's name, or nothing if there is none."""


@runtime_checkable
class SeesTool(Protocol):
    """Only some observers see the tool as well as the discs. They look as an `Observer` does."""

    def look_past(self, path: Sequence[Line], discs: int) -> Asking[Sighting]:
        """Take one look, with the empty tool somewhere on this path."""

    def find_tool(
        self, position: Position, peg: str, tip: Point, opening: float
    ) -> Asking[str | None]:
        """Return the peg by which the tool is seen, or None if that is not plain.

        The discs are at `position`, and the tool stands at `tip`, which is by the outer peg `peg`.
        """


class Console(Protocol):
    """A console reaches a person who can see the machine, and answer."""

    def confirm(self, question: Question) -> Asking[bool]: ...

    def look(self, uncertainty: Uncertainty) -> Asking[ObservedPosition]: ...

    def keys(self) -> list[str]:
        """Return the keys pressed since the last call, other than in answer to a question."""


WHERE = Question("Where are the discs?", "--start", "POSITION is where the discs really are")


class Operator:
    """Answers from the options where they were given, and otherwise from the console."""

    def __init__(
        self,
        answered: Collection[str],
        console: Console | None = None,
        observed: ObservedPosition | None = None,
        simulated: bool = False,
    ) -> None:
        self.console = console
        self.simulated = simulated
        self._answered = {*answered, *([WHERE.option] if observed else [])}
        self.stated = observed  # by --start, until it has been used

    def has_answered(self, option: str) -> bool:
        return option in self._answered

    def answers_in_person(self, question: Question) -> bool:
        """Return whether someone is at hand, who could clear the board or watch a trial."""
        return not self.simulated and question.option not in self._answered

    def require_answerable(self, questions: Collection[Question]) -> None:
        """Refuse now if any of these could not be asked."""
        if not self.console and (
            unanswered := [q for q in questions if q.option not in self._answered]
        ):
            remedies = {q.option: _remedy(q) for q in unanswered}
            raise BadInput(
                "\n".join(
                    ["There is no terminal to ask on, so nothing has moved.", *remedies.values()]
                )
            )

    def confirm(self, question: Question) -> Asking[bool]:
        self.require_answerable([question])
        if question.option in self._answered:
            return True
        assert self.console
        return (yield from self.console.confirm(question))

    def look(self, uncertainty: Uncertainty) -> Asking[ObservedPosition]:
        self.require_answerable([WHERE])
        if observed := self.stated:
            # It was true when the program started, and says nothing of later.
            self.stated = None
            self._answered.discard(WHERE.option)
            return observed
        assert self.console
        return (yield from self.console.look(uncertainty))


def _remedy(question: Question) -> str:
    if not question.option:
        return f"Run this once in a terminal, since someone must see that {question.meaning}."
    return f"Pass {question.option} to say that {question.meaning}."
