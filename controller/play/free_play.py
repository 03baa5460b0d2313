"""Runs play mode, in which a person chooses the moves and the machine makes the safe ones."""

import threading
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from math import inf
from typing import Literal, NamedTuple

from controller.checking.checker import Checker
from controller.errors import BadInput, MachineError, Stopped
from controller.play.move_runner import MoveRunner, PositionUnknown
from controller.play.player import ONCE, Outcome, Player, Repeat, passed
from controller.play.watched_runner import Restacked
from controller.puzzle import Game, Move, Position, apply_move, find_peg
from controller.rig import Rig
from controller.session.environment import Environment
from controller.session.events import Idle, Note
from controller.session.loop import never
from controller.session.operator import Stated
from controller.session.session import Session


class MoveRequest(NamedTuple):
    kind: Literal["move", "undo", "finish", "restack"]
    moves: Iterable[Move]
    route: Game | None = None  # if the machine is to solve something by itself


class FreePlayState(NamedTuple):
    position: Position
    history: tuple[Move, ...] = ()  # since the last restacking, less those undone
    request: MoveRequest | None = None  # the one being carried out
    cancelled: bool = False  # no more of that request's discs are to be taken up
    submitted: int = 0  # how many requests there have been, which tells one refusal from the next
    refusal: str = ""  # why the machine would not carry out the last request


class MoveInbox:
    """Passes one request at a time from any thread to the thread that owns the port.

    A request that breaks the rules, or comes at a bad time, raises BadInput and is never queued.
    """

    def __init__(self, game: Game, longest_restack: float = inf) -> None:
        self.game, self._longest_restack = game, longest_restack
        self.state = FreePlayState(game.start)
        self.open = False
        self._changing, self._solving = threading.Lock(), threading.Lock()
        self._routes = lru_cache(maxsize=64)(lambda start, goal: Game(game.pegs, start, goal))
        self._advice: Game | None = None
        self._advising = threading.Lock()

    def move(self, source: str, target: str) -> None:
        state = self._ready_state()
        source, target = (find_peg(peg, self.game.pegs) for peg in (source, target))
        if source not in state.position:
            raise BadInput(f"There is no disc on {source}. Choose a peg that has one.")
        move = Move(state.position.index(source) + 1, source, target)
        apply_move(state.position, move)  # This raises if the move is illegal.
        self._submit(state, MoveRequest("move", [move]))

    def undo(self) -> None:
        state = self._ready_state()
        if not state.history:
            raise BadInput("There is no move to undo.")
        disc, source, target = state.history[-1]
        self._submit(state, MoveRequest("undo", [Move(disc, target, source)]))

    def finish(self) -> None:
        state = self._ready_state()
        if state.position == self.game.goal:
            raise BadInput("The puzzle is solved already.")
        route = self.route(state.position, self.game.goal)
        self._submit(state, MoveRequest("finish", route.moves(), route))

    def restack(self) -> None:
        state = self._ready_state()
        if state.position == self.game.start and not state.history:
            raise BadInput("The discs are at the start already.")
        route = self.route(state.position, self.game.start)
        if route.count() > self._longest_restack:
            raise BadInput(f"That would take {route.count():,} moves. Play on from here.")
        self._submit(state, MoveRequest("restack", route.moves(), route))

    def cancel(self) -> None:
        """Take up no more of the current request's discs."""
        with self._changing:
            if self.state.request:
                self.state = self.state._replace(cancelled=True)

    def advice(self, position: Position) -> Game | None:
        """Return the route to the goal if it is ready, or else have another thread find it."""
        advice = self._advice
        if advice and (advice.start, advice.goal) == (position, self.game.goal):
            return advice
        if self._advising.acquire(blocking=False):
            threading.Thread(target=self._advise, args=(position,), daemon=True).start()
        return None

    def route(self, start: Position, goal: Position) -> Game:
        """Solve on the caller's thread, never the port's, since a search can take seconds."""
        with self._solving:
            route = self._routes(start, goal)
            route.count()
        return route

    def record_move(self, move: Move) -> None:
        """Record that the machine has made a move of the current request."""
        with self._changing:
            was = self.state
            assert was.request
            history = {"undo": was.history[:-1], "restack": ()}.get(
                was.request.kind, (*was.history, move)
            )
            self.state = was._replace(position=apply_move(was.position, move), history=history)

    def begin(self, game: Game, position: Position) -> None:
        """Start afresh, part of the way through this game."""
        with self._changing:
            self.game = game
            self.state = FreePlayState(position, submitted=self.state.submitted + 1)

    def set_position(self, position: Position) -> None:
        """Record where the discs were seen. If that is elsewhere, no move can be undone."""
        with self._changing:
            if position != self.state.position:
                self.state = self.state._replace(position=position, history=())

    def close_request(self, refusal: str) -> None:
        """Record that the current request is over, with the reason if it was refused."""
        with self._changing:
            self.state = self.state._replace(request=None, cancelled=False, refusal=refusal)

    def _advise(self, position: Position) -> None:
        try:
            self._advice = self.route(position, self.game.goal)
        finally:
            self._advising.release()

    def _ready_state(self) -> FreePlayState:
        state = self.state
        if not self.open:
            raise BadInput("The machine is not taking moves now. Wait for its operator.")
        if state.request:
            raise BadInput("The machine is still busy. Wait until it has finished.")
        return state

    def _submit(self, seen: FreePlayState, request: MoveRequest) -> None:
        with self._changing:
            if self._ready_state() is not seen:
                raise BadInput("Someone else has just moved. Look at the board, and choose again.")
            history = () if request.kind == "restack" else seen.history
            self.state = FreePlayState(
                seen.position, history, request, submitted=seen.submitted + 1
            )


class FreePlayer(Player):
    """Makes requested moves until it is stopped. The journal keeps the goal, for `resume`."""

    def __init__(
        self, rig: Rig, environment: Environment, inbox: MoveInbox, step: bool = False
    ) -> None:
        super().__init__(rig, environment, step)
        self._inbox = inbox

    def play(self, game: Game, stated: Stated = Stated.NOTHING, repeat: Repeat = ONCE) -> Outcome:
        assert repeat == ONCE
        checker, self._endless = Checker(self._rig, len(game.start)), True
        game, stated = self._first_look.before_playing(game, stated, self._recall())
        self._inbox.set_position(game.start)
        report = passed(checker, game)
        self._at_start = self._announce(game, report, self._moves_before(game, stated), free=True)
        with self._in_control(checker, game, report, stated, "play the moves chosen on the page"):
            self._runner.park()
            try:
                InboxRunner(self._session, self._runner, self._inbox, self._step).serve()
                self._runner.finish()
            except PositionUnknown as error:
                self._runner.park()
                raise MachineError(f"{error} The machine has parked.") from None
            if not self._session.record.finished:
                raise Stopped("Stopped, and parked.")
            self._games += 1
            return self._outcome()


class InboxRunner:
    """Carries out an inbox's requests, on the thread that owns the port."""

    def __init__(self, session: Session, runner: MoveRunner, inbox: MoveInbox, step: bool) -> None:
        self._session, self._runner, self._inbox, self._step = session, runner, inbox, step
        self._listener = session.listener

    def serve(
        self,
        until: Callable[[], bool] = never,
        busy: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        """Serve until a stop, or until `until`, which must then stay true.

        Each request is carried out inside `busy()`.
        """
        loop, inbox = self._session.loop, self._inbox
        inbox.open = True
        try:
            while not (loop.stopping or until()):
                self._session.idle(
                    lambda: loop.stopping or loop.paused or bool(inbox.state.request) or until()
                )
                if request := inbox.state.request:
                    with busy():
                        self._carry_out(request, until)
                elif loop.paused:
                    self._runner.pause.wait()
        finally:
            inbox.open = False

    def _carry_out(self, request: MoveRequest, until: Callable[[], bool]) -> None:
        loop, inbox = self._session.loop, self._inbox
        with loop.stopping_if(lambda: inbox.state.cancelled or until()):
            try:
                refusal = self._make_or_refuse(request)
                self._runner.confirm()
            except Restacked as restacked:
                self._session.set_game(restacked.position, self._session.record.goal)
                refusal = f"{restacked} Choose again."
        inbox.set_position(self._session.record.position)
        # Stepping through the machine's moves must not leave a player's next move paused.
        loop.stepping &= self._step
        if refusal:
            self._listener(Note(refusal))
        # The tool leaves the board only as part of something that was asked for.
        elif not inbox.state.cancelled and (request.route or self._session.record.finished):
            self._runner.park()
        inbox.close_request(refusal)
        self._listener(Idle())

    def _make_or_refuse(self, request: MoveRequest) -> str:
        """Make the requested moves, or return why the next of them is refused."""
        session, runner = self._session, self._runner
        for move in request.moves:
            session.loop.attend()
            if session.loop.stopping:
                break
            before, number = runner.moves, session.progress.done + 1
            apply_move(session.record.position, move)
            # The check of the game covered only the solver's moves, so each of these gets its own.
            if problems := session.checker.centred().check_move(session.scene, move, number):
                return f"That is legal, but this machine can't do it. {problems[0]}"
            runner.make(move, number)
            if runner.moves > before:
                self._inbox.record_move(move)
        return ""
