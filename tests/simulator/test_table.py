"""The table is told only where the tool is, and must find each fault for itself."""

import random
from math import dist

import pytest

from controller import game_for, simulate
from controller.families.pulses.mock.arm import ServoArm
from controller.geometry import Pose
from controller.motion.planner import Planner
from controller.registry import mechanism_of
from controller.simulator.contact import FAR, GIVE, Course, Proximity
from controller.simulator.falls import landing_place
from controller.simulator.table import Table
from tests.support import CUP, MAGNET, rig_with

A, B, C = (-250, -100), (-150, -100), (-50, -100)


def ring_visits(*stops, position="AA"):
    """Each stop is a place and a height above the board, or True or False for the magnet."""
    table = Table(rig_with(name="bench-ring"), position)
    table.put_tool(Pose(*A, -20))
    for stop in stops:
        if isinstance(stop, bool):
            table.energise(0, stop)
        else:
            table.move(0, Pose(*stop[0], stop[1] - 110))
    return table


def seen(table):
    return [(mishap.kind, mishap.what) for mishap in table.mishaps]


def test_a_clean_move():
    table = ring_visits((A, 16), True, (A, 81), (C, 81), (C, 8), False, (C, 73))

    assert (seen(table), table.position, table.moves) == ([], ("C", "A"), 1)
    assert table.tightest == pytest.approx(3)


def test_a_low_lift():
    table = ring_visits((A, 16), True, (A, 77.5), (B, 77.5))

    assert seen(table)[0] == ("collision", "disc 1 hit peg A")


def test_a_magnet_switched_on_over_air():
    table = ring_visits((A, 19), True, (A, 81))

    assert seen(table) == [("empty grip", "the magnet was switched on over air")]
    assert table.position == ("A", "A")


def test_a_drop_onto_a_peg():
    table = ring_visits((A, 16), True, (A, 81), (B, 81), False)

    assert seen(table) == [("drop", "disc 1 fell 73 mm onto B")]


def test_a_drop_between_pegs():
    table = ring_visits((A, 16), True, (A, 81), ((-200, -100), 81), False)

    assert seen(table) == [("drop", "disc 1 was dropped away from every peg")]
    assert table.position == ("?", "A")


def test_a_disc_put_on_a_smaller_one():
    table = ring_visits((A, 8), True, (A, 81), (B, 81), (B, 16), False, position="BA")

    assert seen(table) == [("illegal", "disc 2 was put on disc 1")]


def test_a_disc_pressed_into_the_board():
    table = ring_visits((A, 16), True, (A, 81), (C, 81), (C, 5))

    assert seen(table) == [("collision", "disc 1 hit the board")]


def first_mishap(really, believed=()):
    rig = rig_with(believed)
    result = simulate(rig, game_for(rig, discs=3), really=rig_with({**dict(believed), **really}))
    return result.problems[0].kind, result.problems[0].what


def test_a_misplaced_peg():
    assert first_mishap({"pegs.C.x": 269.5 + 7}) == ("collision", "disc 1 hit peg C")


def test_a_peg_misplaced_within_the_play_is_forgiven():
    rig = rig_with()

    assert simulate(rig, really=rig_with({"pegs.C.x": 269.5 + 2})).problems == []


def test_a_peg_taller_than_the_rig_says():
    assert first_mishap({"board.peg_height": 70}) == ("collision", "disc 1 hit peg A")


def test_jaws_that_close_on_air():
    assert first_mishap({"pegs.A.z": 88}) == ("empty grip", "the jaws closed on air")


def test_two_discs_gripped():
    really = {"pegs.A.z": 106, "discs.diameters": [22, 23, 32, 37, 42, 47]}

    assert first_mishap(really) == ("two discs", "disc 2 was gripped with disc 1 on top of it")


def test_a_cup_that_misses_the_face():
    assert first_mishap({"gripper.radius": 5.5, "board.peg_diameter": 2}, CUP)[0] == "empty grip"


def test_a_magnet_wired_the_other_way_up():
    really = {"machine.outputs": {"coil": {"pin": 7, "active": "low"}}}

    assert first_mishap(really, MAGNET)[0] == "empty grip"


def test_a_miscalibrated_servo():
    points = [{"angle": 3, "pulse_us": 1490}, {"angle": 33, "pulse_us": 855}]

    assert first_mishap({"machine.servos.base.calibration": points})[0] == "collision"


def test_a_servo_jumps_to_its_first_pulse_through_whatever_is_in_the_way():
    rig = rig_with()
    table = Table(rig, "BBB")
    arm = ServoArm(rig, table, resting=(14, 55, -40))
    pulses = {9: 1490 + 21.17 * 14, 10: 1833, 11: 1523}

    arm.drive(0, {}, {})
    assert seen(table) == []
    arm.drive(0, pulses, {})
    assert table.pose.heading == pytest.approx(-14, abs=0.1)
    assert seen(table)[0][0] == "collision"


def test_servos_behind_a_closed_power_gate_stay_put():
    assert first_mishap({"machine.power_pin": 12})[0] == "unfinished"


def test_the_same_mishap_in_a_later_game_is_reported_again():
    table = ring_visits((A, 19), True, False, True, False)
    table.energise(60, True)

    assert [mishap.time for mishap in table.mishaps] == [0, 60]


@pytest.mark.parametrize("x", [148, 148.5])
@pytest.mark.parametrize("order", ["ABCD", "DCBA"])
def test_a_flat_piece_lands_on_the_stack_that_it_is_over(x, order):
    pegs = {"A": (58, 30), "B": (148, 30), "C": (238, 30), "D": (x, 130)}
    rig = rig_with(
        {"pegs": {n: dict(zip("xy", pegs[n], strict=True)) for n in order}}, "pen-plotter"
    )

    result = simulate(rig, game_for(rig, start="C", goal="D"))

    assert (result.problems, result.position) == ([], ("D",))


def test_jaws_that_narrow_while_parked_over_their_disc_have_not_closed_on_air():
    x, y, _ = mechanism_of(rig_with(name="al5d")).park
    rig = rig_with({"pegs.B.x": x, "pegs.B.y": y}, "al5d")

    result = simulate(rig, game_for(rig, start="B", goal="A"))

    assert (result.problems, result.position) == ([], ("A",))


@pytest.mark.parametrize(("position", "mishaps"), [("A", []), ("B", ["the jaws closed on air"])])
def test_jaws_that_are_stopped_short_and_open_again_have_missed_only_if_no_disc_is_there(
    position, mishaps
):
    rig = rig_with()
    tip, table = Planner.for_rig(rig, 1).hold("A", (1,)).base, Table(rig, position)
    pose = Pose(*tip, mechanism_of(rig).heading(tip.x, tip.y))
    table.put_tool(pose)

    for time, opening in enumerate((40, 30, 40)):
        table.move(time, pose, opening)

    assert [mishap.what for mishap in table.mishaps] == mishaps


@pytest.mark.parametrize("name", ["eezybotarm-mk2", "braccio", "bench-ring", "ender3-fork"])
def test_measuring_seldom_misses_no_collision_that_measuring_always_finds(name):
    rig, seeded = rig_with(name=name), random.Random(5)
    for _ in range(60):
        table = Table(rig, seeded.choices(list(rig.pegs), k=3))
        table._body, table._forks = None, False
        axis, deepest = seeded.choice(list(table.stacks.peg_axes.values())), 0
        table.put_tool(Pose(*axis.foot.xy, axis.top + 30, seeded.uniform(-30, 30)))
        while deepest > -0.6 and not table.mishaps:
            start = table.pose
            x, y, z = (at + seeded.uniform(-50, 50) for at in axis.foot)
            # Level and gently sinking lines are those on which it measures least.
            z = start.z - seeded.choice([0, 0, -2, 3, 12])
            end = Pose(x, y, z, start.heading + seeded.choice([0, 0, 20, -20]))
            table.move(0, end)
            for step in range(13):
                pose = start.towards(end, step / 12)
                near = Proximity(pose, table._solids, table.stacks, None, None, Course(), FAR)
                deepest = min(deepest, near.room + GIVE * (name == "bench-ring"))

        assert any(mishap.kind == "collision" for mishap in table.mishaps)


def test_a_disc_that_falls_between_the_fingers_stays_within_its_play():
    rig = rig_with({"gripper.drop": 40})
    stacks = Table(rig, "A").stacks
    axis, disc = stacks.peg_axes["A"], stacks.on["A"].pop()
    for ahead in range(-4, 5):
        disc.x = axis.foot.x + ahead

        place = landing_place(stacks, axis, disc, rig, Pose(*axis.foot))

        assert 3 < dist(place, axis.foot.xy) < stacks.play(disc, axis)
