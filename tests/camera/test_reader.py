"""The frames were ray-traced by the camera's benchmark, from its seeds 1, 8 and 1027."""

import json
import zipfile
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest

from controller.camera.pictures import load_picture
from controller.camera.reader import BoardReader
from controller.camera.taught import TaughtView, taught_views, teach
from controller.cli.main import main
from controller.errors import BadInput
from controller.geometry import Point
from controller.motion.steps import Line
from controller.rigfile import load_rig
from tests.support import rig_file, rig_with

FRAMES = Path(__file__).parent / "frames"
RIGS = {"painted": "cnc-3018", "wood": "braccio", "low": "dobot-magician"}
DISCS = {"painted": 5, "wood": 4}


def set_of(look):
    return json.loads((FRAMES / look / "set.json").read_bytes())


def frame(name):
    return load_picture(str(FRAMES / f"{name}.jpg"))


def views_of(look):
    paths = sorted((FRAMES / look).glob("taught-*"))
    return [TaughtView(tuple(path.stem[7:]), load_picture(str(path))) for path in paths]


@cache
def reader(look):
    return BoardReader(rig_with(set_of(look), RIGS[look]), views_of(look))


@pytest.fixture
def rig(tmp_path):
    return rig_file(tmp_path, set_of("painted"), "cnc-3018")


def look(capsys, *arguments):
    status = main(["look", *map(str, arguments)])
    return status, *capsys.readouterr()


@pytest.mark.parametrize("kind", DISCS)
def test_clear_frames_are_read_and_faults_are_not(kind):
    paths = sorted((FRAMES / kind).glob("[!t]*.jpg"))
    discs = {path: len(path.stem.partition("-")[2]) or DISCS[kind] for path in paths}

    read = {p.stem: reader(kind).read(load_picture(str(p)), discs[p]).position for p in paths}

    assert len(read) >= 5
    assert read == {name: tuple(name.partition("-")[2]) or None for name in read}


@pytest.mark.parametrize(
    ("name", "reason"),
    [("stuck", "stuck on peg C"), ("hand", "in the way"), ("swapped", "on top of disc")],
)
def test_the_reason_names_the_fault(name, reason):
    """The stuck disc's shadow lies just where a seated disc would be."""
    assert reason in reader("painted").read(frame(f"painted/{name}"), 5).why


def test_the_far_side_of_the_board_is_not_taken_for_a_stuck_disc():
    assert reader("low").read(frame("low/clear-ABACC"), 5).position == tuple("ABACC")


def test_the_count_in_play_only_ever_refuses():
    sightings = [reader("painted").read(frame("painted/fewer-ACAC"), count) for count in (3, 4, 5)]

    assert [sighting[:2] for sighting in sightings] == [
        (None, "Disc 4 is on peg C, but should be off the board."),
        (tuple("ACAC"), ""),
        (None, "Disc 5 is not seated on any peg."),
    ]


def along(first_x, last_x, y, z, opening=0):
    return [Line(Point(first_x, y, z), Point(last_x, y, z), opening, opening)]


@pytest.mark.parametrize(
    ("name", "path", "position"),
    [
        ("passing", along(130, 181, 84, 86), "BBCCC"),
        ("passing", along(40, 60, 84, 86), None),
        ("passing", [], None),
        ("and-hand", along(181, 204, 84, 88), None),
        ("lifting", along(24, 38, 82, 28), None),
    ],
)
def test_the_tool_is_excused_only_on_its_path_and_with_nothing_else_amiss(name, path, position):
    seen = reader("painted").read(frame(f"painted/tool-{name}"), 5, path).position

    assert seen == (position and tuple(position))


def test_from_high_up_a_disc_with_a_wide_hole_may_be_in_the_tool_above_it():
    sighting = reader("wood").read(frame("wood/tool-over-A"), 4, along(194, 194, 67, -42, 48))

    assert "may still be in the tool" in sighting.why


def test_a_tool_the_colour_of_the_board_may_hide_a_spare_disc_on_an_empty_peg():
    picture, (x, y) = frame("painted/fewer-ACAC"), set_of("painted")["camera"]["pegs"]["B"]["foot"]
    patch = picture[int(y) - 90 : int(y) + 30, int(x) - 40 : int(x) + 40]
    patch[:] = np.median(patch[-30:], axis=(0, 1))

    why = reader("painted").read(picture, 4, along(125, 125, 60, 5)).why

    assert why == "The tool may hide a disc on peg B."


@pytest.mark.parametrize(("sent_to", "x"), [("C", 206), ("A", 44)])
def test_the_tool_is_found_where_it_is_wherever_it_was_sent(sent_to, x):
    picture, find = frame("painted/tool-over-C"), reader("painted").peg_with_tool

    assert find(picture, tuple("ABBBC"), sent_to, Point(x, 85, 88), 0) == "C"
    assert find(frame("painted/clear-AABAA"), tuple("AABAA"), sent_to, Point(x, 85, 88), 0) is None


def test_a_finger_that_is_nearly_the_colour_of_the_wood_is_in_the_way():
    picture = frame("wood/taught-AAAA")
    finger = picture[265:290, 180:340]
    finger[:] = np.median(finger, axis=(0, 1)) * (1.08, 0.96, 1.03)

    assert "in the way" in reader("wood").read(picture, 4).why


def test_a_knock_and_a_warmer_dimmer_light_change_nothing():
    knock = cv2.getRotationMatrix2D((320, 240), 1, 1) + np.array([[0, 0, 12], [0, 0, -9]])
    picture = cv2.warpAffine(frame("wood/taught-AAAA"), knock, (640, 480)) * (0.6, 0.7, 0.8)

    assert reader("wood").read(picture.astype(np.uint8), 4).position == tuple("AAAA")


def test_a_picture_of_something_else_is_never_read():
    clear = frame("painted/taught-AAAAA")
    noise = np.random.default_rng(0).integers(0, 256, clear.shape, np.uint8)
    others = [
        clear * 0,
        clear | 255,
        noise,
        clear[::-1],
        clear[::2, ::2],
        frame("wood/taught-AAAA"),
    ]

    assert [reader("painted").read(picture, 5).position for picture in others] == [None] * 6


def test_a_view_taught_as_the_wrong_position_is_named():
    views = views_of("painted")
    right = next(view for view in views if len(set(view.position)) > 1)
    first, second, *rest = right.position
    views = [v._replace(position=(second, first, *rest)) if v is right else v for v in views]

    with pytest.raises(BadInput, match=f"taught as {second}{first}{''.join(rest)} doesn't look"):
        BoardReader(rig_with(set_of("painted"), "cnc-3018"), views)


def test_look_is_taught_and_then_reads_each_picture(rig, capsys):
    first, last, *now = (
        FRAMES / "painted" / f"{name}.jpg"
        for name in ("taught-AAAAA", "taught-CCCCC", "clear-AABAA", "hand")
    )
    assert look(capsys, rig, "--picture", first)[0] == 2
    assert "--teach CCCCC" in look(capsys, rig, "--teach", "aaaaa", "--picture", first)[1]
    teach(load_rig(rig), load_picture(str(last)), tuple("CCCCC"))

    status, out, _ = look(capsys, rig, "--json", "--picture", *now)

    clear, hand = map(json.loads, out.splitlines())
    assert (status, clear, hand["position"]) == (0, {"position": "AABAA"}, None)
    assert "in the way" in hand["why"]


def test_teaching_again_replaces_a_view_and_a_moved_camera_forgets_them(rig, tmp_path):
    pictures = [np.full((480, 640, 3), shade, np.uint8) for shade in (10, 20, 30)]
    for picture, position in zip(pictures, ("AAA", "CCC", "AAA"), strict=True):
        teach(load_rig(rig), picture, tuple(position))

    kept = [("".join(view.position), view.picture.max()) for view in taught_views(load_rig(rig))]
    assert kept == [("CCC", 20), ("AAA", 30)]
    (backup,) = tmp_path.glob("*.bak")
    assert "AAA" in zipfile.ZipFile(backup).read("views.json").decode().replace('","', "")
    moved = set_of("painted") | {"camera.pegs.A.top.0": lambda x: x + 15}
    assert taught_views(load_rig(rig_file(tmp_path, moved, "cnc-3018"))) == []


@pytest.mark.parametrize(
    ("index", "message"), [('{"version": 2}', "newer hanoi-arm"), ('{"vers', "damaged")]
)
def test_a_file_of_views_that_cannot_be_read_is_left_alone(rig, tmp_path, index, message):
    path = tmp_path / "rig.camera.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("views.json", index)
    before = path.read_bytes()

    with pytest.raises(BadInput, match=message):
        teach(load_rig(rig), frame("painted/hand"), tuple("AAAAA"))
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pen-plotter --picture {picture}", "can't read a flat game"),
        ("cnc-3018 --picture {picture}", "calibrate RIG --camera"),
        ("{rig} --teach AAAAAA --picture {picture}", "has 6 discs"),
        ("{rig} --teach AAAAA --picture {rig}", "not a picture"),
        ("{rig} --teach AAAAA --picture nowhere.jpg", "no such picture"),
        ("{rig} --teach AAAAA --picture {picture} {picture}", "one picture"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_kept(rig, tmp_path, capsys, line, message):
    words = [word.format(rig=rig, picture=FRAMES / "wood" / "stuck.jpg") for word in line.split()]

    status, _, error = look(capsys, *words)

    assert (status, message in error, list(tmp_path.glob("*.zip"))) == (2, True, [])
