"""Games must fit pegs as people teach them: a little out of place, uneven and leaning."""

import math
import random

import pytest

from controller import check, game_for, load_rig, simulate
from controller.rigfile import shipped_rigs
from tests.support import DEFAULT, rig_with
from tests.taught_pegs import as_taught


@pytest.mark.parametrize("name", shipped_rigs())
def test_every_shipped_rig_fits_at_corners_of_the_teaching_error(name):
    seeded = random.Random(0)

    for _ in range(12 if name == "so101" else 3):  # Its moving jaw comes near the next peg's foot.
        assert check(as_taught(load_rig(name), seeded)).problems == []


@pytest.mark.parametrize(
    ("name", "top"),
    [
        ("so101", {"x": 195.3, "y": 0, "z": 52}),
        ("al5d", {"x": 160, "y": 1, "z": 38}),
        ("braccio", {"x": 206, "y": 0, "z": -38}),
    ],
)
def test_jaws_from_above_keep_their_clearance_round_a_disc_on_a_leaning_peg(name, top):
    rig = rig_with({"pegs.B.top": top}, name)
    game = game_for(rig, discs=2)

    result = simulate(rig, game)

    assert (result.problems, result.position) == ([], ("C", "C"))
    assert check(rig, game).tightest.millimetres == pytest.approx(rig.clearance, abs=0.03)


def test_a_bore_lacks_only_as_much_as_the_peg_leans_within_it():
    top = {"x": 70.7, "y": 85.7, "z": 32}
    (problem,) = check(rig_with({"gripper.bore": 12, "pegs.A.top": top}, "cnc-3018")).problems

    # From the middle of the lowest disc, 3 mm up, to the top of the peg.
    assert problem.shortfall == pytest.approx(math.hypot(0.7, 0.7) * 29 / 32, abs=0.03)


@pytest.mark.parametrize(("step", "keys"), [(0.6, []), (2, ["pegs.B"])])
def test_a_jaw_may_pass_over_the_edge_of_a_low_step_in_the_board(step, keys):
    nearer = {"pegs.A": {"x": 270.5, "y": 71.8, "z": 100}, "clearance": 3}
    rig = rig_with({**nearer, "pegs.B.z": 100 + step}, DEFAULT)

    assert [
        p.key for p in check(rig, game_for(rig, start="CCCCCA", goal="CCCCCB")).problems
    ] == keys
