from contextlib import closing

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from controller.camera import setting_up
from controller.camera.naming import landmark_of, sides_by_marks
from controller.camera.pose import CameraPose, fit_pose
from controller.camera.rendering import TableRenderer
from controller.camera.setting_up import CameraSetup
from controller.camera.taught import taught_views
from controller.cli.main import main
from controller.errors import BadInput
from controller.puzzle.sighting import Sighting
from controller.rig.schema import CameraSettings
from controller.rigfile import load_rig
from controller.rigfile.writing import RigFile
from tests.support import rig_file, rig_with

NAME = "al5d"
RENDERER = TableRenderer(rig_with(name=NAME))


class Showing:
    """Stands in for a webcam, which has tests of its own."""

    position = ()

    def __init__(self, source):
        self.name = source

    def pictures(self):
        while True:
            yield RENDERER.set_out(tuple(self.position))

    def close(self):
        pass


class Remembering:
    """Stands in for the reader, which takes seconds to learn. It can't read a tower on B."""

    def __init__(self, rig, views):
        self.views = views

    def read(self, picture, discs):
        position = next(view.position for view in self.views if view.picture is picture)
        return Sighting(None, "It is dark.") if set(position) == {"B"} else Sighting(position)


@pytest.fixture
def rig(tmp_path, monkeypatch):
    monkeypatch.setattr(setting_up, "Webcam", Showing)
    monkeypatch.setattr(setting_up, "BoardReader", Remembering)
    return rig_file(tmp_path, name=NAME)


def marked(rig, source="0", side="top"):
    setup = CameraSetup(RigFile(rig))
    setup.choose(source)
    setup.refresh(1)
    setup.mark(RENDERER.clicks())
    setup.side = side
    return setup


def teach(setup, *positions):
    for position in positions:
        setup.webcam.position = position
        setup.teach(tuple(position))


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_second_set_up_starts_from_the_first_and_loses_none_of_it(rig, tmp_path):
    first = marked(rig, "Cam: #1, 'HD'")
    teach(first, "AAA", "CCC")
    first.save()
    saved = files_in(tmp_path)
    assert load_rig(rig).camera.source == "Cam: #1, 'HD'"

    with closing(CameraSetup(RigFile(rig))) as second:
        second.refresh(1)
        second.say_side("top")
        assert second.is_ready
        assert second.wanted() == [tuple("BCA")]
        second.mark({})
        assert second.views == []
        with pytest.raises(BadInput, match="before you save"):
            second.save()
        assert files_in(tmp_path) == saved

        second.mark(RENDERER.clicks())
        teach(second, "CCC", "AAA")
        (backup,) = second.save()

    assert backup.read_bytes() == saved["rig.camera.zip"]
    assert [view.position for view in taught_views(load_rig(rig))] == [("C",) * 3, ("A",) * 3]


def test_it_is_not_saved_while_a_taught_picture_cannot_be_read(rig):
    setup = marked(rig)
    teach(setup, "AAA", "BBB", "CCC")
    with pytest.raises(BadInput, match=r"taught as BBB can't be read\. It is dark"):
        setup.save()

    setup.forget(tuple("BBB"))

    assert setup.is_ready


def test_it_is_not_saved_until_the_marks_agree_with_where_the_machine_is(rig, tmp_path):
    setup, before = marked(rig, side=""), files_in(tmp_path)
    teach(setup, "AAA", "CCC")
    with pytest.raises(BadInput, match="arm's base stand"):
        setup.save()
    setup.say_side("left")
    with pytest.raises(BadInput, match="Choose top or bottom"):
        setup.save()
    setup.say_side("top")
    assert setup.is_ready

    setup.mark(dict(zip("CBA", RENDERER.clicks().values(), strict=True)))
    teach(setup, "AAA", "CCC")

    with pytest.raises(BadInput, match=r"wrong names.*are A, B, C from left to right"):
        setup.save()
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("mearm", {}, "base"),
        ("cnc-3018", {}, "parked tool"),
        ("cnc-3018", {"machine.mark.x": 150}, "--hover"),
    ],
)
@pytest.mark.parametrize("up", [15, 45, 90])
def test_the_marks_allow_the_true_side_and_never_its_opposite(name, changes, words, up):
    rig = rig_with(changes, name)
    landmark = landmark_of(rig)
    # The arm's base, the parked tool and peg A all lie towards low X.
    towards = np.array([-20.0, 0, 0])
    assert words in landmark.question
    for around in range(10, 360, 40):
        turn = Rotation.from_euler("zx", [around, 90 + up], degrees=True).as_rotvec()
        pose = CameraPose(np.array([*turn, 0, 0, 400, 0, 0]), (640, 480))
        x, y = pose.project(towards) - pose.project(0 * towards)
        across, down = ("left", "right")[int(x > 0)], ("top", "bottom")[int(y > 0)]

        sides = sides_by_marks(rig, pose)

        assert set(sides) <= {across, down}
        assert (across if abs(x) * np.sin(np.radians(up)) > abs(y) else down) == sides[0]


def test_pegs_on_an_arc_that_are_marked_in_reverse_may_fit_no_camera():
    rig = rig_with(name="mearm")
    marks = dict(zip("CBA", TableRenderer(rig).clicks().values(), strict=True))

    with pytest.raises(BadInput, match="no camera would see"):
        fit_pose(rig.model_copy(update={"camera": CameraSettings(pegs=marks)}), (640, 480))


def test_the_page_expects_every_disc_that_was_taught(rig, monkeypatch):
    setup = marked(rig)
    teach(setup, "AAA", "CCC")
    assert setup.is_ready
    monkeypatch.setattr(Remembering, "read", lambda self, picture, discs: discs)

    assert setup.sighting() == 3


def test_a_save_that_is_refused_can_be_tried_again(rig, tmp_path):
    setup, path = marked(rig), tmp_path / "rig.yaml"
    teach(setup, "AAA", "CCC")
    text = path.read_text()
    path.write_text(text + "nonsense: 1\n")
    with pytest.raises(BadInput, match="edited meanwhile"):
        setup.save()
    path.write_text(text + "# Edited meanwhile.\n")

    setup.save()

    assert "# Edited meanwhile." in path.read_text()
    assert load_rig(rig).camera.source == "0"
    assert len(taught_views(load_rig(rig))) == 2


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("mearm", ["--camera", "--port", "COM3"], "Leave out --port"),
        ("mearm", ["--listen", ":8000"], "Add --camera"),
        ("axidraw", ["--camera"], "can't read a flat game"),
    ],
)
def test_what_cannot_be_set_up_is_refused(name, options, words, tmp_path, capsys):
    assert main(["calibrate", rig_file(tmp_path, name=name), *options]) == 2
    assert words in capsys.readouterr().err
