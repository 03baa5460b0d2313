"""Finds where a game starts, from the observer or the journal, before the port is opened."""

from controller.errors import BadInput
from controller.play.continuing import position_in
from controller.play.lookout import STILL, Lookout
from controller.play.watched_runner import PATIENCE
from controller.puzzle import Game, ListedGame, Position, format_position
from controller.rig import Rig
from controller.session.connection import before_connecting
from controller.session.environment import Environment
from controller.session.events import Note
from controller.session.journal import Record
from controller.session.operator import SeesTool, Stated
from controller.session.status import command

_PATIENCE_AT_START = 8.0  # seconds, with someone waiting for the answer


class FirstLook:
    """Refuses a start that the observer contradicts, or can't see with the machine parked."""

    def __init__(self, rig: Rig, environment: Environment) -> None:
        self.why = ""  # the observer could not see the start
        self._rig, self._environment = rig, environment
        self._operator, self._listener = environment.operator, environment.listener

    def before_playing(
        self, game: Game, stated: Stated, last: Record | None, ends_at_goal: bool = False
    ) -> tuple[Game, Stated]:
        """Return the game from where the observer sees the discs, or --continue finds them."""
        start = game.start
        if stated is Stated.JOURNAL and not (
            last and (last.tells_of_discs or last.stage != "parked")
        ):
            stated = Stated.NOTHING  # It is the very first start.
        continuing = stated is Stated.JOURNAL
        # A tool that was not parked may hide the discs. It is moved aside before it takes one.
        in_the_way = bool(last and last.stage != "parked")
        patience = PATIENCE if continuing else _PATIENCE_AT_START
        if in_the_way and last and not (continuing and last.in_hand):
            patience = STILL
        expected = last.position if last and continuing else start
        if (seen := self._look(len(start), expected, patience)) is not None:
            if seen != start and (stated is Stated.BOARD or isinstance(game, ListedGame)):
                raise self._disagreement(seen, start)
            if ends_at_goal and seen == game.goal and not (last and last.position == seen):
                self._require_no_mirror(seen, expected)
            if seen != expected:
                self._listener(Note(self.seen_at(seen)))
            start, stated = seen, stated if continuing else Stated.BOARD
        elif self.why and not in_the_way:
            raise self._cannot_see()
        elif last and continuing:
            start = position_in(last, self._rig, game, self.why)
        return (game if start == game.start else Game(game.pegs, start, game.goal)), stated

    def before_resuming(self, last: Record) -> Position | None:
        """Return the position if the observer sees it, or will see it before it matters."""
        said = self._operator.stated
        if said and said.holding:
            return None
        parked = last.stage == "parked"
        expected = said.position if said else last.position
        seen = self._look(len(last.goal), expected, _PATIENCE_AT_START if parked else STILL)
        if seen and said and seen != said.position:
            raise self._disagreement(seen, said.position)
        if seen and seen == last.goal and parked:
            self._require_no_mirror(seen, expected)
        if self.why and parked:
            raise self._cannot_see()
        if self.why and not said and last.positions and not last.in_hand:
            return last.position
        if self.why and self._operator.console:
            self._listener(Note(self.why))
        return seen

    def _look(self, discs: int, expected: Position, patience: float) -> Position | None:
        """Have the observer, if there is one, look before the port is opened."""
        if not (discs and (lookout := self.lookout(discs))):
            return None
        seen = before_connecting(self._environment, lookout.still_view(expected, patience))
        self.why = lookout.complaint() if seen is None else ""
        return seen

    def lookout(self, discs: int) -> Lookout | None:
        observer, clock = self._environment.observer, self._environment.clock
        return Lookout(observer, discs, clock.now, self._listener) if observer else None

    def seen_at(self, position: Position) -> str:
        return f"The discs were seen at {format_position(position, tuple(self._rig.pegs))}."

    def _require_no_mirror(self, seen: Position, expected: Position) -> None:
        """Refuse a win with no move, if pegs that are marked in reverse would look just so.

        The tool would show that up, but here it has no cause to go near them.
        """
        is_mirrored = len({*seen}) == len({*expected}) == 1 and seen != expected
        if is_mirrored and isinstance(self._environment.observer, SeesTool):
            raise BadInput(
                f"{self.seen_at(seen)} That is the goal, but the tower was expected on peg "
                f"{expected[0]}. Nothing has moved.\nIf it is on {expected[0]}, the camera has the "
                f"pegs' names mixed up: mark them again. If it is on {seen[0]}, restack it, or say "
                f"so with --start {format_position(seen, tuple(self._rig.pegs))}."
            )

    def _cannot_see(self) -> BadInput:
        hover = f"{command('run', self._rig, self._environment.port)} --hover"
        return BadInput(
            f"{self.why}\nNothing has moved. Put that right, and try again. If it is the "
            f"machine that is in the way, this parks it: {hover}"
        )

    def _disagreement(self, seen: Position, said: Position) -> BadInput:
        return BadInput(
            f"{self.seen_at(seen)} This game starts at "
            f"{format_position(said, tuple(self._rig.pegs))}, so nothing has moved.\n"
            "Restack them, or change --start."
        )
