"""Takes the tool to above a peg or a mark, whose place may be only a guess, or round the pegs."""

from collections.abc import Sequence
from math import atan2, degrees, hypot

from controller.calibration.jogging import Jogger
from controller.geometry import Point, rotated, spaced
from controller.motion.planner import Planner

OVER_THE_PAPER = (60.0, 40.0, 25.0, 10.0)  # as much as is in reach, since the arm may be well out
_STEP_DEGREES = 10.0
_OFF_THE_BOARD = 3.0


def travel(jogger: Jogger, routes: Sequence[Sequence[Point]], ask: bool) -> None:
    """Take the first route that is in reach, asking first if the way may not be clear."""
    wizard, mechanism = jogger.wizard, jogger.planner.mechanism
    route = next((r for r in routes if not any(map(mechanism.excess, r))), routes[-1])
    if ask:
        rising = "rise, and then " if route[0].z > jogger.tip.z + 0.1 else ""
        question = f"The tool will {rising}go to {mechanism.describe(route[-1])}. Is the way clear?"
        clear = wizard.agrees(question)
        wizard.screen.pass_keys_on(True)
        if not clear:
            return
    if jogger.go(*route):
        jogger.trail = []


def tour_of(planner: Planner) -> list[Point]:
    """Return a way over an empty board, with disc 1 in hand, by the furthest places of a game.

    It is empty if the machine can't lift the disc over every peg.
    """
    pegs, largest = planner.rig.pegs, planner.tower[0]
    z = max(planner.above(peg, 1).z for peg in pegs)
    tour = []
    for peg in reversed(pegs):
        tour.append(over := planner.hold(peg, (1,)).at(z))
        if planner.mechanism.excess(over):
            return []
        if planner.lane:
            back = planner.exit(planner.hold(peg, (largest,)), largest)
            lane = [back.at(z), back.at(back.base.z + _OFF_THE_BOARD), back.at(z), over]
            tour += [] if any(map(planner.mechanism.excess, lane)) else lane
    return tour


def round_the_base(start: Point, end: Point) -> list[Point]:
    """Return points on an arc, since a straight line may pass nearer than an arm can fold."""
    first, last = (degrees(atan2(point.y, point.x)) for point in (start, end))
    near, far = (Point(hypot(*point.xy), 0, point.z) for point in (start, end))
    shares = spaced(0, 1, _STEP_DEGREES / max(_STEP_DEGREES, abs(last - first)))
    points = ((near.towards(far, share), first + (last - first) * share) for share in shares)
    return [Point(*rotated(point.x, 0, bearing), point.z) for point, bearing in points]
