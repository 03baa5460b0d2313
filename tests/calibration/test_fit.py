"""Fitting a servo arm, by an owner whose touches are a millimetre off."""

import json
import random
from pathlib import Path

import pytest

from controller import check, game_for, load_rig, simulate
from controller.calibration import stops
from controller.calibration.measuring import measure_set
from controller.calibration.readings import machine_changes
from controller.calibration.touches import SEEN_FREE
from controller.calibration.wizard import Back, WizardStep
from controller.checking.checker import Checker
from controller.errors import Stopped
from controller.families.pulses.calibration import calibration_of
from tests.calibration.test_guide import HOME, PARK, SET, each, guide, wizard_for
from tests.sloppy_owner import SloppyOwner, blundered, drawer_arm, error_at_pegs
from tests.support import MAGNET, rig_file, rig_with

BESIDE = {"base": 44, "shoulder": 93, "elbow": -118}


def owner_of(folder, name, changes=(), seed=3, **options):
    really = drawer_arm(rig_with(changes, name), random.Random(seed))
    return SloppyOwner(rig_file(folder, changes, name), really, seed, **options)


@pytest.fixture(scope="module")
def touched(tmp_path_factory):
    """A serial arm's dozen touches, not saved."""
    owner = owner_of(tmp_path_factory.mktemp("fit"), "al5d", answers={"Save this": "n"})
    with pytest.raises(Stopped, match="Nothing is saved"):
        owner.calibrate()
    return owner


def carrying_on(touched, folder, changes=(), edit=lambda readings: None, **options):
    owner = SloppyOwner(rig_file(folder, changes, "al5d"), touched.really, 3, **options)
    owner.wizard.saved.readings = json.loads(json.dumps(touched.wizard.saved.readings))
    edit(owner.wizard.saved.readings)
    return owner


def test_a_dozen_touches_fit_an_arm_that_then_wins(touched, tmp_path):
    owner = carrying_on(touched, tmp_path)
    assert error_at_pegs(owner.wizard.file.rig, owner.really) > 20

    rig = owner.calibrate()

    assert (touched.touches, owner.touches) == (12, 0)
    assert owner.heard(r"Fitted to 12 touches. Left over: 0.\d mm on average")
    assert owner.heard("The fit is good")
    assert error_at_pegs(rig, owner.really) < 2
    assert rig.machine.accuracy is None
    assert simulate(rig, really=owner.really).problems == []


def pulse_at(rig, joint, end):
    angle = getattr(getattr(rig.machine.kinematics.joints, joint), end)
    return calibration_of(getattr(rig.machine.servos, joint)).pulse_us(angle)


def test_a_limit_near_the_game_stays_inside_a_stop_that_was_not_found(touched, tmp_path):
    rig = carrying_on(touched, tmp_path, {"example": True}).wizard.rig(with_pegs=True)

    for joint, end, way in (("shoulder", "max", 1), ("elbow", "min", -1), ("wrist", "min", -1)):
        really = calibration_of(getattr(touched.really.machine.servos, joint))
        stop = getattr(getattr(touched.really.machine.kinematics.joints, joint), end)
        assert 0 < way * (stop - really.value(pulse_at(rig, joint, end))) < 10
    assert rig.machine.kinematics.joints.shoulder.min == 10  # No game comes near that one.


def test_a_fit_allows_no_pulse_that_a_calibrated_rig_forbade(touched):
    before, after = touched.wizard.file.rig, touched.wizard.rig(with_pegs=True)

    for joint in ("base", "shoulder", "elbow", "wrist"):
        low, high = sorted(pulse_at(before, joint, end) for end in ("min", "max"))
        assert all(low - 1 < pulse_at(after, joint, end) < high + 1 for end in ("min", "max"))


def test_a_game_goes_near_a_doubtful_limit_only_if_it_was_seen_free(touched, tmp_path, monkeypatch):
    monkeypatch.setattr(stops, "_PAST_A_TOUCH", 0.3)  # This arm's lift turns its wrist only 0.5.
    near = {"machine.kinematics.joints.wrist.min": -72, "machine.park": BESIDE}
    answers = {"turn freely": "y", "Save this": "n"}
    owner = carrying_on(touched, tmp_path, {"example": True, **near}, answers=answers)

    with pytest.raises(Stopped):
        owner.calibrate()

    assert owner.heard("Did every joint turn freely")
    assert owner.heard("The whole game fits")
    owner.wizard.saved.forget(SEEN_FREE)
    unseen = owner.wizard.rig(with_pegs=True)
    (problem,) = Checker(unseen, 3).problems_in(game_for(unseen))
    assert problem.key == "machine.kinematics.joints.wrist"


def slip(name, touched):
    def edit(readings):
        readings[name] = blundered(readings[name], touched.really, random.Random(0), 5)

    return edit


@pytest.mark.parametrize(
    ("name", "words", "again"),
    [("touch.mark.3", "the mark at", 1), ("touch.peg,B,top", "of peg B", 2)],
)
def test_a_wrong_touch_is_named_and_taken_again(touched, tmp_path, name, words, again):
    owner = carrying_on(touched, tmp_path, edit=slip(name, touched))

    rig = owner.calibrate()

    (named,) = owner.heard("looks wrong:")
    assert words in named
    assert owner.touches == again
    assert error_at_pegs(rig, owner.really) < 2


@pytest.mark.parametrize("name", ["touch.mark.3", "touch.peg,B,foot"])
def test_a_touch_that_is_far_out_does_not_mislead_the_steering(touched, tmp_path, name):
    def far_out(readings):
        readings[name] = blundered(readings[name], touched.really, random.Random(0), 50)

    wizard = carrying_on(touched, tmp_path, edit=far_out).wizard
    with_it = wizard.rig().machine.kinematics
    wizard.saved.forget(name)

    assert with_it.forearm == wizard.rig().machine.kinematics.forearm


def test_enter_pressed_twice_takes_no_second_touch(tmp_path):
    lines = ["", "", "", "y", ["enter"], ["enter"], ["ctrl-c"]]
    wizard = wizard_for(rig_file(tmp_path, name="mearm"), lines)
    wizard.saved.keep("set.machine.backlash", [1])
    wizard.saved.keep("checked.gripper", [])

    with pytest.raises(Stopped):
        guide(wizard)

    assert [name for name in wizard.saved.readings if "touch" in name] == ["touch.mark.1"]


def test_a_wrong_touch_that_is_kept_is_never_called_good(touched, tmp_path):
    keep = {"Teach that peg again": "n"}
    owner = carrying_on(touched, tmp_path, edit=slip("touch.peg,B,top", touched), answers=keep)
    before = owner.wizard.file.data

    with pytest.raises(Stopped, match="Nothing is saved"):
        owner.calibrate()

    assert owner.heard("The fit is NOT good")
    assert owner.wizard.file.path.read_bytes() == before


def test_a_fit_that_the_set_does_not_forgive_is_saved_only_on_request_and_flagged(
    touched, tmp_path
):
    tight = {"discs.hole": 4, "discs.chamfer": 0.5, "machine.accuracy": 0.2}
    owner = carrying_on(touched, tmp_path, tight, answers={"Save this": "y"})
    assert check(owner.wizard.file.rig).risks == []

    rig = owner.calibrate()

    assert owner.heard("NOT good: .* this set forgives less")
    assert rig.machine.accuracy > error_at_pegs(rig, owner.really)
    assert check(rig).risks


def test_touches_that_do_not_determine_the_arm_cannot_be_saved(touched, tmp_path):
    def all_at_one_mark(readings):
        readings.update({f"touch.mark.{n}": readings["touch.mark.1"] for n in range(2, 7)})

    owner = carrying_on(touched, tmp_path, edit=all_at_one_mark, answers={"Save this": "y"})

    with pytest.raises(Stopped, match="Nothing is saved"):
        owner.calibrate()

    assert owner.heard("don't determine the arm")


def test_a_linkage_with_a_magnet_and_no_pegs_gets_its_second_height_from_a_stack(tmp_path):
    no_pegs = {**MAGNET, "board": {"peg_height": 0}, "discs.hole": 0, "discs.chamfer": 0}
    owner = owner_of(tmp_path, "mearm", no_pegs | {"gripper.bore": 0}, answers={"Save this": "y"})

    rig = owner.calibrate()

    assert (owner.touches, len(owner.heard("the other discs, stacked")) >= 3) == (12, True)
    assert error_at_pegs(rig, owner.really) < 2.5


def test_pegs_that_an_earlier_release_left_half_taught_are_finished_without_a_fit(tmp_path):
    path = rig_file(tmp_path, name="mearm")
    readings = {"set.spacing": [62.6], "checked.z": [], "peg,A,foot": [170.1, 61.6, 75]}
    stored = {"version": 1, "readings": readings, "taught": []}
    Path(path).with_name("readings.json").write_text(json.dumps(stored))

    guide(wizard_for(path, ["", *HOME, *each("s", "s", "s"), *PARK, "", "n", "n"]))

    assert load_rig(path).pegs["A"].x == 170.1


def test_the_first_peg_is_travelled_to_once_the_way_is_clear_and_hinted_as_read_out(tmp_path):
    places = []
    look = lambda: places.append(wizard.screen.bench.table.pose.tip)  # noqa: E731
    path = rig_file(tmp_path, {"example": True}, "bench-cup")
    wizard = wizard_for(path, [*HOME, look, ["t"], "n", look, ["t"], "y", look, ["ctrl-c"]])

    with pytest.raises(Stopped):
        guide(wizard, "A")

    assert places[0] == places[1]
    assert places[2].xy == pytest.approx((-250, -113), abs=0.02)  # The cup is offset by 13 mm.
    assert "The readout may be near x -250.0, y -113.0, z -102.0." in "".join(wizard.screen.said)


def test_links_that_no_longer_reach_the_board_get_it_a_new_place(tmp_path):
    links = ["", "", "60", "60", "50", ""]
    wizard = wizard_for(rig_file(tmp_path, {"example": True}, "mearm"), [*SET, *links, "", ""])

    measure_set(wizard)

    assert wizard.rig().machine.kinematics.forearm == 60
    assert check(wizard.rig()).problems == []


def test_a_stop_at_the_parked_wrist_moves_the_parked_pose():
    stops = {"servo.wrist.stop": [722], "servo.wrist.other stop": [2200]}  # -70 and 63 degrees

    changes = machine_changes(rig_with(name="al5d"), stops)

    park = {"shoulder": 115, "elbow": -130} | {k[2]: v for k, v in changes.items() if "park" in k}
    assert -90 - park["shoulder"] - park["elbow"] == -69


def test_a_coupled_limit_counts_as_an_end_stop():
    rig = rig_with({"machine.kinematics.coupled.0.min": -61})

    assert {problem.key for problem in check(rig).problems} == {"machine.kinematics.coupled.0"}
    assert stops.passes_a_limit(check(rig).problems)


def test_going_back_passes_over_steps_that_take_no_reading(tmp_path):
    taken = []

    def step(name):
        def take():
            taken.append(name)
            if taken == ["peg", "judge", "park"]:
                raise Back

        return WizardStep(name if name == "peg" else "", take)

    wizard_for(rig_file(tmp_path), []).walk([step("peg"), step("judge"), step("park")])

    assert taken == ["peg", "judge", "park"] * 2
