"""Plays games: checks them, finds out how things stand, asks, and only then moves."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from math import inf

from controller.checking.checker import Checker
from controller.checking.report import Report
from controller.errors import BadInput, MachineError, Stopped, Unplayable
from controller.play.continuing import take_over_by_journal
from controller.play.first_look import FirstLook
from controller.play.move_runner import MoveRunner, PositionUnknown
from controller.play.rounds import rounds_of, taken_up
from controller.play.taking_over import take_over
from controller.play.watched_runner import PATIENCE, Restacked, WatchedRunner
from controller.puzzle import Game, Move, Position
from controller.rig import Rig
from controller.session.background import computing
from controller.session.connection import connected
from controller.session.environment import Environment
from controller.session.events import Checked, Note, Waiting
from controller.session.journal import Progress, Record
from controller.session.operator import WHERE, ObservedPosition, Stated, Uncertainty
from controller.session.questions import (
    GO_AHEAD,
    empty_question,
    go_ahead,
    history_of,
    parked_question,
    require_statement,
)
from controller.session.recall import recall, record_statement
from controller.session.recovery import Deliver, plan_recovery
from controller.session.session import Session
from controller.session.state import AtPoint
from controller.session.status import can_be_resumed, command, how_to_go_on, where_discs_are
from controller.text import plural


class Refused(Unplayable):
    """The check found problems with the game."""

    def __init__(self, report: Report) -> None:
        super().__init__(f"{report.explanation()}\nThis rig can't play this game.")
        self.report = report


@dataclass(frozen=True)
class Repeat:
    """Says how to play back and forth."""

    games: int | None = None  # None is until stopped
    rest: float = 10.0
    rehome: int = 10  # games between homings, on a machine that can home by itself


ONCE = Repeat(1)


@dataclass(frozen=True)
class Outcome:
    moves: int
    seconds: float
    position: Position
    games: int = 0
    retries: int = 0
    seen: bool = False  # whether an observer saw the discs at `position`


class Player:
    """Plays one command's games on one connection, from the check to the last parking.

    It decides what is to be done. A `MoveRunner` makes each move, and the `Session` owns the
    machine.
    """

    _session: Session
    _runner: MoveRunner

    def __init__(self, rig: Rig, environment: Environment, step: bool = False) -> None:
        self._rig, self._environment, self._step = rig, environment, step
        self._operator, self._listener = environment.operator, environment.listener
        self._games, self._at_start = 0, Progress()
        self._rounds: list[Game] = []  # the two games that alternate, if any do
        self._first_look = FirstLook(rig, environment)
        self._endless = False  # If so, it waits for a clear view for as long as it takes.

    def play(self, game: Game, stated: Stated = Stated.NOTHING, repeat: Repeat = ONCE) -> Outcome:
        checker, later = Checker(self._rig, len(game.start)), list[Game]()
        self._endless = repeat.games is None
        if repeat.games != 1:
            game, later = rounds_of(self._rig, game)
        self._rounds = later
        reports = {each: passed(checker, each) for each in later}
        last = self._recall()
        game, stated = self._first_look.before_playing(game, stated, last, ends_at_goal=not later)
        if later:
            under_way = last.goal if last and stated is Stated.JOURNAL else game.goal
            game, later = taken_up(game, later, under_way)
        reports[game] = reports.get(game) or passed(checker, game)
        self._at_start = self._announce(game, reports[game], self._moves_before(game, stated))
        must_park = stated is Stated.JOURNAL and last and last.stage != "parked"
        if not (reports[game].moves or must_park or self._first_look.why):
            # Even a game of no moves must not be called won with the discs somewhere else.
            if game.start:
                require_statement(self._rig, last, game.start, stated)
                self._keep_statement(game, stated, last)
            return Outcome(0, 0.0, game.start)
        with self._in_control(checker, game, reports[game], stated):
            self._runner.pause.games = list(reports)
            self._play_on(game.moves())
            for game in islice(cycle(later), repeat.games and repeat.games - 1):
                self._between_games(repeat)
                self._session.set_game(game.start, game.goal)
                self._session.progress = self._announce(game, reports[game], 0)
                self._play_on(game.moves())
            return self._outcome()

    def resume(self) -> Outcome:
        rig, last = self._rig, self._recall()
        if not last or not last.tells_of_discs:
            raise BadInput(f"{rig.source.name} has no game to resume. Use {command('run', rig)}.")
        if not last.goal:
            raise BadInput(how_to_go_on(last, rig))
        is_over = last.finished and last.stage == "parked"
        if is_over and not (self._operator.has_answered("--start") or self._environment.observer):
            self._listener(Note(f"The last game is finished. {where_discs_are(last)}"))
            return Outcome(0, 0.0, last.position)
        if not can_be_resumed(last, rig):
            raise BadInput(
                f"{rig.source.name} no longer has the last game's pegs and discs. "
                f"{where_discs_are(last)}\nUse `run` with --start."
            )
        seen = self._first_look.before_resuming(last)
        if seen == last.goal and last.stage == "parked":
            record_statement(self._environment.journal, rig, Game(tuple(rig.pegs), seen, seen))
            self._listener(Note(f"The last game is finished. {self._first_look.seen_at(seen)}"))
            return Outcome(0, 0.0, seen, seen=True)
        known = "\n".join(filter(None, [self._first_look.why, where_discs_are(last).rstrip(".")]))
        where = WHERE._replace(meaning=f"{WHERE.meaning}.\n{known}")
        self._operator.require_answerable([GO_AHEAD] if seen else [where, GO_AHEAD])
        with self._connected(Checker(rig, len(last.goal))) as session:
            tool = session.find_tool(last)
            can_hold = isinstance(tool, AtPoint) and bool(last.in_hand)
            observed = ObservedPosition(seen) if seen else self._ask_where(last, can_hold)
            game = Game(tuple(rig.pegs), observed.position, last.goal)
            record_statement(self._environment.journal, rig, game)
            session.progress = Progress(last.moves_before(game))
            report = self._check(game)
            recovery = plan_recovery(last, tool, observed, next(game.moves(), None))
            take_over(session, game, last, recovery, go_ahead(rig, game, report), resuming=True)
            self._runner.pause.games = [game]
            self._play_on(game.moves(), recovery.move if isinstance(recovery, Deliver) else None)
            return self._outcome()

    @contextmanager
    def _in_control(
        self, checker: Checker, game: Game, report: Report, stated: Stated, doing: str = ""
    ) -> Iterator[None]:
        """Go from a checked game to a machine that is ready for its first move."""
        last, operator = self._recall(), self._operator
        if last and stated is Stated.JOURNAL:
            operator.require_answerable([may_move := go_ahead(self._rig, game, report, "", doing)])
            with self._connected(checker) as session:
                take_over_by_journal(session, game, last, may_move)
                self._runner.pause.games = [game]
                yield
            return
        if operator.has_answered("--yes") or not operator.console:
            require_statement(self._rig, last, game.start, stated)
        self._keep_statement(game, stated, last)
        may_move = go_ahead(self._rig, game, report, history_of(last, game.start), doing)
        # Opening the port can reset the board, so first make sure that the game could start.
        may_be_found = last and last.path and last.stage != "parked"
        asked = empty_question(last) if may_be_found else parked_question(checker.planner, last)
        operator.require_answerable([*asked, may_move])
        with self._connected(checker) as session:
            recovery = plan_recovery(last, session.find_tool(last), ObservedPosition(game.start))
            take_over(session, game, last, recovery, may_move, resuming=False)
            self._runner.pause.games = [game]
            yield

    @contextmanager
    def _connected(self, checker: Checker) -> Iterator[Session]:
        """Connect, and end any failure's message with where the game stands."""
        session = None
        try:
            with connected(checker, self._environment) as session:
                session.loop.stepping, session.progress = self._step, self._at_start
                self._session, self._runner = session, MoveRunner(session)
                if lookout := self._first_look.lookout(len(checker.planner.tower)):
                    patience = inf if self._endless else PATIENCE
                    self._runner = WatchedRunner(session, lookout, patience)
                yield session
        except (MachineError, Stopped) as error:
            if not session or not (record := session.record).goal:
                raise
            done = record.finished and record.stage == "parked"
            going_on = where_discs_are(record) if done else how_to_go_on(record, self._rig)
            counts = [self._counts()] if self._games else []
            raise type(error)("\n".join([str(error), *counts, going_on])) from error

    def _keep_statement(self, game: Game, stated: Stated, last: Record | None) -> None:
        covers_all = not last or len(game.start) >= len(last.position)
        if stated in (Stated.BOARD, Stated.JOURNAL) or (stated is Stated.TOWER and covers_all):
            record_statement(self._environment.journal, self._rig, game)

    def _recall(self) -> Record | None:
        return recall(self._environment.journal, self._rig)

    def _outcome(self) -> Outcome:
        session, runner = self._session, self._runner
        assert session.began is not None
        seconds = session.loop.now() - session.began
        return Outcome(
            runner.moves,
            seconds,
            session.record.position,
            self._games,
            runner.retries,
            bool(self._environment.observer),
        )

    def _check(self, game: Game) -> Report:
        session = self._session
        report = session.wait_for(computing(partial(passed, session.checker.centred(), game)))
        session.progress = self._announce(game, report, session.progress.done)
        return report

    def _moves_before(self, game: Game, stated: Stated) -> int:
        last = self._recall()
        return last.moves_before(game) if last and stated is Stated.JOURNAL else 0

    def _announce(self, game: Game, report: Report, done: int, free: bool = False) -> Progress:
        """Tell of the game that is about to be played, and return the count to go on from."""
        self._listener(checked := Checked(game, report, free, done))
        return checked.progress

    def _ask_where(self, last: Record, can_hold: bool) -> ObservedPosition:
        """Find where the discs are, from --start or else from the operator."""
        pegs, loose = tuple(self._rig.pegs), last.in_hand.disc if last.in_hand else None
        text = where_discs_are(last)
        uncertainty = Uncertainty(text, pegs, len(last.goal), last.positions, loose, can_hold)
        observed = self._session.wait_for(self._operator.look(uncertainty))
        if len(observed.position) != len(last.goal):
            raise BadInput(
                f"--start has {plural(len(observed.position), 'disc')}, but the game has "
                f"{len(last.goal)}. {where_discs_are(last)}"
            )
        return observed

    def _play_on(self, moves: Iterable[Move], held: Move | None = None) -> None:
        """Play to the goal and park, solving again whenever the discs are not as expected."""
        while True:
            try:
                self._make(moves, held)
                self._runner.finish()
                break
            except PositionUnknown as trouble:
                moves, held = self._solve_again(trouble).moves(), None
        if self._session.loop.stopping and not self._session.record.finished:
            raise Stopped("Stopped, and parked.")
        self._games += 1

    def _make(self, moves: Iterable[Move], held: Move | None) -> None:
        loop, first = self._session.loop, self._session.progress.done + 1
        numbered = enumerate(moves, first)
        if held:
            if held.source != held.target:
                next(numbered)
            self._runner.deliver(held, first)
        for number, move in numbered:
            if number > first and self._rig.game.pause:
                self._runner.rest(self._rig.game.pause)
            loop.attend()
            if loop.stopping:
                return
            self._runner.make(move, number)
            if loop.stopping:
                return

    def _solve_again(self, trouble: PositionUnknown) -> Game:
        """Park, and return a checked game from where the discs were seen, or are said to be."""
        session, what = self._session, str(trouble)
        self._runner.park()
        if isinstance(trouble, Restacked):
            game = Game(session.record.pegs, trouble.position, session.record.goal)
            session.set_game(game.start, game.goal)
            self._listener(Note(f"{what} Solving from there."))
            try:
                self._check(game)
                return game
            except Refused as refusal:
                what = f"{what}\n{refusal.report.explanation()}\nRestack the discs."
        gap = "\n" if "\n" in what else " "
        return self._ask_for_help(f"{what}{gap}The machine has parked.")

    def _ask_for_help(self, trouble: str) -> Game:
        session = self._session
        if not self._operator.console or session.loop.stopping:
            raise MachineError(trouble)
        self._listener(Waiting())
        self._listener(Note(trouble))
        position = self._ask_where(session.record, can_hold=False).position
        game = Game(session.record.pegs, position, session.record.goal)
        session.set_game(game.start, game.goal)
        session.confirm([go_ahead(self._rig, game, self._check(game))])
        session.go_on()
        return game

    def _between_games(self, repeat: Repeat) -> None:
        session = self._session
        self._listener(Note(f"{self._counts()} Resting for {repeat.rest:g} s."))
        self._rest(repeat.rest)
        if session.loop.stopping:
            raise Stopped("Stopped, and parked.")
        if self._games % repeat.rehome == 0 and session.may_engage_unasked():
            session.engage()

    def _rest(self, seconds: float) -> None:
        self._runner.rest(seconds)

    def _counts(self) -> str:
        moves, retries = plural(self._runner.moves, "move"), self._runner.retries
        tried = f"{retries:,} {'retry' if retries == 1 else 'retries'}"
        return f"Played {plural(self._games, 'game')}, {moves}, {tried}."


def passed(checker: Checker, game: Game) -> Report:
    """Return the check's report on a game, or raise if it has problems."""
    if (report := checker.check_game(game)).problems:
        raise Refused(report)
    return report
