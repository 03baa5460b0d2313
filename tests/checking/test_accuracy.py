import json
import random
import re
from collections import Counter
from math import radians

import pytest

from controller import check, game_for
from controller.cli.main import main
from controller.rig import RigError
from controller.rigfile import shipped_rigs
from tests.support import BLUNT, CUP, DEFAULT, MAGNET, WOODEN, rig_file, rig_text, rig_with
from tests.varied_rigs import advice_in, varied_rig, with_advice

NO_PEGS = {"board.peg_height": 0, "gripper.bore": 0}


def risks(changes, name):
    # Advice for a poor machine can outgrow the room in which it homes.
    unhomed = {"machine.home": False, "machine.mark": {"x": 0, "y": 0, "z": 200}}
    rig = rig_with({**(unhomed if "ender" in name else {}), **changes}, name)
    # One move of the top disc of a full tower is enough, and quick.
    tower = "A" * len(rig.discs.diameters)
    return check(rig, game_for(rig, start=tower, goal="B" + tower[1:])).risks


def figures_in(message):
    return [float(value) for value in re.findall(r"([\d.]+) mm", message.split("\n")[0])]


@pytest.mark.parametrize("name", shipped_rigs())
def test_shipped_rigs_carry_no_risk(name):
    assert risks({}, name) == []


@pytest.mark.parametrize("name", ["bench-ring", "bench-cup"])
def test_errors_add_up_until_a_blunt_peg_is_a_risk(name):
    (risk,) = risks({"board.peg_taper": 0.2}, name)

    assert risk.startswith("As errors add up")
    assert advice_in([risk]) == advice_in(risks({}, name)) == {"board.peg_taper": 0.8}
    assert risks({"board.peg_taper": 0.8}, name) == []


def test_errors_add_up_with_the_moves_along_the_axis_that_jaws_do_not_centre():
    def held_off_centre(closes_along, discs):
        changes = {"gripper.finger.width": 4, "gripper.closes_along": closes_along}
        *_, risk = risks({**changes, "discs.diameters": [30, 33, 36, 39, 42][:discs]}, "kit-6dof")
        assert "the fingers slip off" in risk
        return figures_in(risk)[0]

    assert held_off_centre("x", 2) < held_off_centre("x", 5) < held_off_centre("y", 5)


def test_a_hand_that_tilts_lifts_a_finger_off_a_wide_disc():
    (risk,) = risks({"discs.thickness": 8.4}, "braccio")

    assert "the fingers cover only 3.8 mm of a disc's rim" in risk
    assert risks({"discs.thickness": 8.4, "machine.droop": 0}, "braccio") == []


def test_a_finger_that_could_land_on_a_disc_is_a_risk():
    (risk,) = risks({"clearance": 1.5}, "mearm")

    assert "so a finger may land on it" in risk


@pytest.mark.parametrize("name", ["braccio", "al5d"])
def test_backlash_that_is_not_taken_up_is_a_risk(name):
    assert "delete `backlash: 0`" in risks({"machine.backlash": 0}, name)[0]


def test_a_base_with_no_room_to_take_up_its_backlash_is_a_risk():
    risk, *_ = risks({"machine.kinematics.joints.base.min": -20.1}, "al5d")

    assert "at peg C the base is too near its limit" in risk
    assert "its limit" not in "".join(risks({"machine.accuracy": 4}, "al5d"))


def test_an_absurd_accuracy_gets_no_absurd_advice():
    (risk,) = risks({"machine.accuracy": 1000}, "mearm")

    assert figures_in(risk) == [1000]
    assert "which is in millimetres" in risk


def test_a_fixed_jaw_that_steps_into_the_backlash_is_a_risk():
    assert risks({"gripper.fixed_jaw.side": "left"}, "so101")


def test_a_disc_that_creeps_through_a_long_game_needs_play():
    narrower = {"discs.hole": 14, "board.peg_diameter": 4}
    (risk,) = risks(narrower, "so101")

    assert re.search("may creep 8.2 mm outwards, but .* forgive only 6.5 mm, so it may jam", risk)
    assert advice_in([risk]) == {"discs.hole": 17.4}
    assert risks({**narrower, "discs.diameters": [22, 25, 28, 32]}, "so101") == []


def test_a_dropped_disc_needs_a_lead_in():
    wide = {"discs.hole": 14, "gripper.bore": 22}

    assert risks(wide, "bench-ring") == []
    assert risks({**wide, "gripper.drop": 70}, "bench-ring")[0].startswith("A dropped disc")


def test_a_mearm_with_a_wooden_set_is_warned_by_default():
    (risk,) = risks(WOODEN, "mearm")

    assert figures_in(risk) == [pytest.approx(180 * radians(1), abs=0.3), 0.7]
    assert "one degree of a servo" in risk
    line = int(re.search(r"discs\.hole, rig\.yaml:(\d+)", risk)[1])
    assert "hole:" in rig_text("mearm", WOODEN).splitlines()[line - 1]


def test_a_geared_base_errs_less():
    direct = {"machine.servos.base.calibration.1.pulse_us": 1490 - 30 * 10.3}
    steady = {**WOODEN, "machine.dead_band": 0}
    geared, ungeared = (figures_in(risks(steady | c, DEFAULT)[0])[0] for c in ({}, direct))

    assert (geared, ungeared) == (2.4, pytest.approx(280 * radians(1), abs=0.05))


@pytest.mark.parametrize(
    ("changes", "forgives", "outcome"),
    [
        ({}, 1.0, "tip"),
        ({"board.peg_taper": 0.5, "discs.chamfer": 0.5}, 2.0, "tip"),
        ({"board.peg_taper": 3, "discs.chamfer": 2}, 2.5, "jam"),
        ({"pegs.A.top": {"x": -243, "y": -100, "z": -40}}, 0.6, "leaning"),
    ],
)
def test_what_a_set_forgives(changes, forgives, outcome):
    risk = risks({**changes, "machine.accuracy": 1}, "bench-ring")[0]

    assert figures_in(risk)[1] == forgives
    assert outcome in risk


@pytest.mark.parametrize(
    ("name", "changes", "key"),
    [
        ("mearm", WOODEN, "board.peg_taper"),
        ("al5d", {**BLUNT, "discs.hole": 3}, "discs.chamfer"),
        ("al5d", {**BLUNT, "board.peg_diameter": 12}, "board.peg_diameter"),
        ("mearm", {"machine.accuracy": 4}, "clearance"),
        ("al5d", {**BLUNT, "discs.hole": 3, "discs.diameters": [5, 9]}, "discs.diameters"),
        (DEFAULT, {"gripper.finger.overhang": 1}, "gripper.finger.overhang"),
        (DEFAULT, {"gripper.settle": 0}, "gripper.settle"),
        (DEFAULT, {"gripper.squeeze": 0.5}, "gripper.squeeze"),
        (DEFAULT, {"discs.thickness": 5.4}, "discs.thickness"),
        (DEFAULT, {**MAGNET, "machine.accuracy": 2, "gripper.bore": 9}, "gripper.bore"),
        (DEFAULT, {**CUP, "machine.accuracy": 1.5}, "discs.diameters"),
        ("bench-cup", {"machine.accuracy": 4.5}, "gripper.offset.y"),
        ("bench-ring", {**NO_PEGS, "machine.accuracy": 1.5}, "discs.diameters"),
        ("ender3-fork", {"machine.accuracy": 2}, "discs.gap"),
        ("ender3-fork", {"machine.accuracy": 3}, "gripper.slot"),
        ("ender3-fork", {"machine.accuracy": 4}, "discs.hub"),
        ("pen-plotter", {"machine.accuracy": 5}, "discs.thickness"),
    ],
)
def test_the_advice_removes_the_risk(name, changes, key):
    advice = advice_in(risks(changes, name))

    assert key in advice
    assert risks({**changes, **advice}, name) == []


@pytest.mark.parametrize("seed", range(40))
def test_the_advice_works_for_any_accuracy(seed):
    seeded = random.Random(seed)
    name = seeded.choice([DEFAULT, "mearm", "braccio", "bench-ring", "bench-cup", "ender3-fork"])
    peg = seeded.uniform(2, 9)
    changes = {
        **BLUNT,
        "board.peg_diameter": peg,
        "discs.hole": peg + seeded.uniform(0.5, 2),
        "machine.accuracy": seeded.uniform(1.1, 5),
    }
    advice = advice_in(risks(changes, name))

    assert advice
    assert risks({**changes, **advice}, name) == []


def refusals(changes, name, discs):
    """Return the keys, or the words, with which the check refuses a rig, and its risks."""
    try:
        rig = rig_with(changes, name)
    except RigError as error:
        return [problem.text for problem in error.problems], []
    report = check(rig, game_for(rig, discs=discs))
    return [f"({problem.key}, " for problem in report.problems], report.risks


def test_advice_passes_the_check_or_names_all_else_that_must_change():
    outcomes = Counter()
    for seed in (*range(1, 28, 2), 0, 6, 28):  # The even ones take longer to draw.
        name, changes = varied_rig(seed, seeded := random.Random(seed))
        if seed % 3 == 0:
            changes["machine.accuracy"] = seeded.uniform(1, 6)
        refused, found = refusals(changes, name, 3)
        if refused or not found:
            continue
        refused, left = refusals(with_advice(changes, rig_with(changes, name), found), name, 3)
        told = found[-1].partition("more must change:")[2]

        assert len(refused) == told.count("\n"), seed
        assert all(each in told for each in refused), seed
        assert all("No change of the set" in risk for risk in left), seed
        outcomes[bool(refused)] += 1
    assert min(outcomes[True], outcomes[False]) >= 3


@pytest.mark.parametrize(
    ("name", "changes", "key"),
    [
        ("ender3-fork", {"machine.accuracy": 1}, "discs.gap"),
        ("mearm", {"machine.backlash": 0, "machine.dead_band": 0.6}, "gripper.throat"),
    ],
)
def test_advice_includes_the_larger_parts_that_it_calls_for(name, changes, key):
    advice = advice_in(refusals(changes, name, 3)[1])

    assert refusals(changes | advice, name, 3) == ([], [])
    del advice[key]
    assert f"({key}, " in refusals(changes | advice, name, 3)[0]


def test_advice_is_tried_on_the_hardest_moves_of_a_long_game():
    tall = {"discs.diameters": list(range(40, 64, 3)), "discs.thickness": 5, "machine.accuracy": 2}
    refused, found = refusals(tall, "bench-cup", 8)

    assert refused == []
    assert "Move the pegs further apart" in found[-1].partition("more must change:")[2]


def test_jaws_that_swing_as_they_rise_need_a_wider_gap():
    loose = {"machine.backlash": 2, "discs.hole": 24.8}
    (risk,) = risks(loose, "braccio")

    assert "so a finger may land on it" in risk
    assert advice_in([risk]) == {"clearance": 5.2}


def test_it_says_so_when_no_set_would_do():
    (risk,) = risks({**MAGNET, "machine.dead_band": 1}, DEFAULT)[1:]

    assert "the magnet picks up a disc across only 1.5 mm" in risk
    assert "No change of the set" in risk


def test_check_prints_a_risk_and_exits_0(tmp_path, capsys):
    rig = rig_file(tmp_path, WOODEN, "mearm")

    assert main(["check", rig]) == 0
    printed = capsys.readouterr().out
    assert main(["check", rig, "--json"]) == 0
    (risk,) = json.loads(capsys.readouterr().out)["risks"]
    assert f"Risk: {risk}" in printed


def test_a_failing_check_tells_of_the_risk_too(tmp_path, capsys):
    assert main(["check", rig_file(tmp_path, {**WOODEN, "gripper.throat": 5}, "mearm")]) == 1
    assert "forgive only 0.7 mm" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("key", "value", "remedy"),
    [("board.peg_taper", 4.5, "at most 4"), ("discs.chamfer", 15, "less than 15")],
)
def test_a_taper_or_chamfer_that_leaves_nothing_is_refused(key, value, remedy):
    with pytest.raises(RigError, match=rf"rig.yaml:\d+: {key} is .*{remedy}"):
        rig_with({key: value}, "bench-ring")


@pytest.mark.parametrize(("name", "accuracy"), [("mearm", 9), ("dobot-magician", 7.5)])
def test_advice_never_tells_the_owner_to_undo_part_of_itself(name, accuracy):
    found = "\n".join(check(rig_with({"machine.accuracy": accuracy}, name)).risks)

    assert "To allow for that" in found
    assert not re.search(r"discs\.(hole|chamfer) is ", found)


def test_no_advice_is_given_that_has_grown_absurd():
    found = "\n".join(check(rig_with({"machine.accuracy": 49})).risks)

    assert "make the machine more accurate" in found
    assert "To allow for that" not in found
