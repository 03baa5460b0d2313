"""Decides, before anything moves, whether a game fits, how tightly, and how long it takes."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from controller.checking.advice import risks_of
from controller.checking.collisions import FAR, CollisionSearch, body_of
from controller.checking.inspection import Inspection
from controller.checking.report import ErrorContext, Placement, Problem, Report
from controller.checking.worst_cases import inspect_worst_cases, sample_transfers
from controller.motion.obstacles import CENTRED, OffCentre, Stacks
from controller.motion.planner import Leg, Planner, Scene, Transfer
from controller.motion.steps import Line
from controller.puzzle import Game, Move
from controller.registry import machine_problems, mechanism_of
from controller.rig import Rig

MOST_EXACT_MOVES = 1023
_MOST_MOVES_TO_TRY_ADVICE = 127
_MOST_CACHED = 20_000


def context_of(number: int, move: Move) -> ErrorContext:
    which = f"move {number}" if number else "one move"
    return ErrorContext(f"In {which} (disc {move.disc}, {move.source} to {move.target})", number)


def parking_from(peg: str | None) -> ErrorContext:
    return ErrorContext(f"On the way from {peg} to the parked pose,")


class Checker:
    """Judges games, moves and legs for one rig and one number of discs.

    No answer depends on an earlier question, so one checker serves for a whole session. It caches
    the cases that it has found clear, so that checking a leg again as it is played costs little.
    """

    def __init__(self, rig: Rig, discs: int, off_centre: OffCentre = CENTRED) -> None:
        self.planner = Planner(rig, mechanism_of(rig), discs, off_centre)
        self._clear: set[object] = set()
        self._body = body_of(self.planner)

    def centred(self) -> "Checker":
        """Return a checker for moves and games to come, when no disc will lie as one does now."""
        planner = self.planner
        return Checker(planner.rig, len(planner.tower)) if planner.obstacles.off_centre else self

    def check_game(self, game: Game) -> Report:
        """Judge a game, and add its risks and, if the board is out of reach, a better place."""
        inspection = Inspection(self.planner, CollisionSearch(self.planner, FAR, body=self._body))
        report = self._judge(game, inspection)
        if report.moves:
            report = replace(report, risks=self.risks_in(game, report.problems))
        if inspection.reach.board_within_reach:
            return report
        return replace(report, placement=self._placement(game, inspection))

    def risks_in(self, game: Game, problems: Sequence[Problem] = ()) -> list[str]:
        """Describe a game's risks, with advice that adds nothing untold to these problems."""
        discs, known = len(self.planner.tower), {problem.key for problem in problems}

        def judge(changed: Rig) -> list[Problem]:
            return [p for p in Checker(changed, discs)._probe(game) if p.key not in known]

        return risks_of(self.planner, judge) if discs else []

    def problems_in(self, game: Game) -> list[Problem]:
        """Return a game's problems alone, without the slow search for a better place."""
        return self._judge(game, self._quick_inspection()).problems

    def fits(self, game: Game) -> bool:
        return not self.problems_in(game)

    def check_transfer(self, transfer: Transfer, number: int) -> list[Problem]:
        """Return what is wrong with a move that is already planned."""
        inspection = self._quick_inspection()
        self._add_transfer(inspection, transfer, number)
        return _worst_by_key(self._conclude(inspection))

    def check_move(self, scene: Scene, move: Move, number: int) -> list[Problem]:
        """Return what is wrong with this one move, and with parking before or after its grip."""
        transfer = self.planner.transfer(scene, move)
        inspection = self._quick_inspection()
        self._add_transfer(inspection, transfer, number)
        for stop in (transfer.before, transfer.after):
            inspection.add(self.planner.travel(stop, None), parking_from(stop.peg))
        return _worst_by_key(self._conclude(inspection))

    def check_legs(self, legs: list[Leg], context: ErrorContext) -> list[Problem]:
        inspection = self._quick_inspection()
        inspection.add(legs, context)
        return self._conclude(inspection)

    def check_hover(self) -> list[Problem]:
        """Return what is wrong with a visit above each peg in turn, with whole towers on all."""
        planner, legs = self.planner, []
        scene = Scene(dict.fromkeys(planner.rig.pegs, planner.tower))
        for peg in planner.rig.pegs:
            legs += planner.visit(scene, place := planner.above(peg, 1))
            scene = scene._replace(tip=place)
            legs += planner.travel(scene, None)
        return self.check_legs(legs, ErrorContext("While hovering,"))

    def _probe(self, game: Game) -> list[Problem]:
        """Return the problems of a short game, or those of a long one's hardest moves."""
        if game.count() <= _MOST_MOVES_TO_TRY_ADVICE:
            return self.problems_in(game)
        # Imported late, since the search for a place has this class judge each one.
        from controller.checking.placement.needs import hardest_turns, turns_of

        turns = hardest_turns(list(turns_of(self.planner, game)))
        found = [problem for turn in turns for problem in self.check_move(*turn)]
        return machine_problems(self.planner.rig) + _worst_by_key(found)

    def _quick_inspection(self) -> Inspection:
        """Start an inspection that looks only for faults, and not for the tightest gap."""
        search = CollisionSearch(self.planner, 0.0, self._clear, body=self._body)
        return Inspection(self.planner, search)

    def _conclude(self, inspection: Inspection) -> list[Problem]:
        """Return an inspection's problems, and cache its cases if they were all clear."""
        if len(self._clear) > _MOST_CACHED:
            self._clear.clear()
        if not inspection.collisions.contacts:
            self._clear |= inspection.collisions.seen
        return inspection.problems()

    def _judge(self, game: Game, inspection: Inspection) -> Report:
        if not (moves := game.count()):
            return Report(0)
        rig, exact = self.planner.rig, moves <= MOST_EXACT_MOVES
        seconds = self._walk(game, inspection) if exact else self._estimate(game, inspection)
        seconds += self.planner.mechanism.start_up + (moves - 1) * rig.game.pause
        problems = machine_problems(rig) + _worst_by_key(self._conclude(inspection))
        return Report(moves, 0.0 if problems else seconds, exact, inspection.tightest(), problems)

    def _walk(self, game: Game, inspection: Inspection) -> float:
        """Inspect every move, and return the seconds that the game takes."""
        planner, seconds = self.planner, 0.0
        self._add_parked(inspection, planner.parked_at(game.start).stacks)
        stops: dict[tuple[str, int, float], Scene] = {}
        for number, transfer in enumerate(planner.transfers(game), 1):
            self._add_transfer(inspection, transfer, number)
            seconds += planner.seconds(transfer)
            for stop in (transfer.before, transfer.after):
                assert stop.peg
                stops.setdefault((stop.peg, len(stop.stacks[stop.peg]), stop.fall), stop)
        # The operator may stop the game anywhere, and the machine must be able to park from there.
        for (peg, *_), stop in stops.items():
            inspection.add(planner.travel(stop, None), parking_from(peg))
            self._add_homing(inspection, stop.stacks, peg)
        self._add_parked(inspection, transfer.after.stacks)
        parking = planner.travel(transfer.after, None)
        inspection.add(parking, parking_from(transfer.after.peg))
        return seconds + planner.seconds_along(parking)

    def _estimate(self, game: Game, inspection: Inspection) -> float:
        """Inspect the worst cases, and return roughly the seconds that the game takes."""
        planner, towers = self.planner, dict.fromkeys(game.pegs, self.planner.tower)
        self._add_parked(inspection, towers)
        self._add_homing(inspection, towers, game.pegs[0])
        inspect_worst_cases(planner, game, inspection)
        samples = map(planner.seconds, sample_transfers(planner, game))
        timed = [seconds for seconds in samples if seconds < inf] or [0]
        return sum(timed) / len(timed) * game.count()

    def _add_transfer(self, inspection: Inspection, transfer: Transfer, number: int) -> None:
        move = transfer.move
        inspection.fit.add(move.source, transfer.before.stacks[move.source], number)
        inspection.fit.add(move.target, transfer.after.stacks[move.target], number)
        legs = *transfer.fetch, *transfer.sidesteps, *transfer.carry
        inspection.add(legs, context_of(number, move))

    def _add_parked(self, inspection: Inspection, stacks: Stacks) -> None:
        park, tool = self.planner.mechanism.park, self.planner.tool
        still = Leg(
            Line(park, park), tool.parts(tool.rest_opening, tool.rest_opening), stacks, None
        )
        inspection.reach.add(still.line, context := ErrorContext("When parked,"))
        inspection.collisions.add(still, context)

    def _add_homing(self, inspection: Inspection, stacks: Stacks, peg: str) -> None:
        """Require room to rise clear of every stack, since homing after a stop may cross them."""
        planner = self.planner
        if planner.mechanism.homes_across and (parts := planner.tool.parts(0, 0)):
            top = max(pile.top for pile in planner.obstacles.piles(stacks))
            lowest = min(part.bottom for part in (*parts, *planner.mechanism.blocks))
            z = top + planner.margin - lowest
            clear = planner.hold(peg, planner.tower[-1:]).base._replace(z=z)
            inspection.reach.add(Line(clear, clear), ErrorContext("To home over the board,"))

    def _placement(self, game: Game, inspection: Inspection) -> Placement | None:
        planner, mechanism = self.planner, self.planner.mechanism
        if mechanism.excess(mechanism.park):
            return None
        # Imported late, since the search has this class judge each place.
        from controller.checking.placement.advice import quick_advice

        advice = quick_advice(planner.rig, game)
        too_high = any(breach.excess.too_high for breach in inspection.reach.causes())
        if too_high and planner.rig.board.peg_height and not advice.pegs:
            return None  # That problem says how much to cut off the pegs.
        return advice


def _worst_by_key(problems: list[Problem]) -> list[Problem]:
    """Keep the worst problem for each key, since changing it by that much cures the rest."""
    worst: dict[str, Problem] = {}
    for problem in problems:
        if problem.shortfall > worst.setdefault(problem.key, problem).shortfall + 0.01:
            worst[problem.key] = problem
    return list(worst.values())
