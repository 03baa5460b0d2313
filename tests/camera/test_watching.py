import subprocess
import sys
import threading
from dataclasses import replace
from itertools import cycle
from math import dist
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from controller import game_for, simulate
from controller.camera import observer, source
from controller.camera.mock import mock_camera
from controller.camera.observer import MOST_SAVED, CameraObserver, watching
from controller.camera.pictures import load_picture
from controller.camera.rendering import TableRenderer
from controller.camera.simulated import SimulatedCamera
from controller.cli.main import main
from controller.clock import VirtualClock
from controller.errors import BadInput, MachineError
from controller.geometry import Pose
from controller.play.player import Player
from controller.play.simulated_machine import SimulatedMachine
from controller.puzzle.sighting import Sighting
from controller.session.events import Sent
from controller.session.operator import Stated
from tests.camera.servers import jpeg_of, network_camera
from tests.play.test_observer import Watched
from tests.support import rig_file, rig_with
from tests.terminal import COMMAND, PATIENCE

HERE, THERE, HIDDEN = Sighting(("A",)), Sighting(("B",)), Sighting(None, "A hand.")
TWO_DISCS = {"discs.diameters": lambda sizes: sizes[:2]}
PEGS = {
    peg: {"foot": [x, 300], "top": [x, 200]} for peg, x in zip("ABC", (150, 320, 490), strict=True)
}


def result_of(looking):
    try:
        while True:
            next(looking)
            threading.Event().wait(0.002)
    except StopIteration as end:
        return end.value


def observer_of(sightings, folder=None):
    pictures = [np.full((4, 4, 3), 20 * n, np.uint8) for n in range(len(sightings))]

    def worker(work):
        yield
        return work()

    reader = SimpleNamespace(read=lambda picture, discs, path: sightings[picture[0, 0, 0] // 20])
    frames = cycle([frame for picture in pictures for frame in (None, picture)])
    return CameraObserver(SimpleNamespace(pictures=lambda: frames), reader, worker, folder)


@pytest.mark.parametrize(
    ("frames", "seen"),
    [
        ([HERE, HERE], HERE),
        ([HERE, THERE], Sighting(None, "The discs are moving.")),
        ([HERE, HIDDEN], HIDDEN),
        ([HIDDEN, HERE], HIDDEN),
    ],
)
def test_a_position_needs_two_frames_that_agree(frames, seen):
    assert result_of(observer_of(frames).look(1)) == seen


def test_the_picture_that_was_refused_is_saved_and_old_ones_go(tmp_path):
    camera = observer_of([HERE, HIDDEN], tmp_path)
    assert camera.save_picture() == ""
    result_of(camera.look(1))

    names = [camera.save_picture() for _ in range(MOST_SAVED + 3)]

    assert load_picture(names[-1]).max() == 20
    assert len(list(Path(names[-1]).parent.iterdir())) == MOST_SAVED


def test_a_look_goes_on_yielding_while_it_reads_and_a_frozen_camera_is_lost(monkeypatch, tmp_path):
    reading, read = threading.Event(), threading.Event()

    def slowly(picture, discs, path):
        reading.set()
        assert read.wait(60)
        return HERE

    monkeypatch.setattr(observer, "BoardReader", lambda rig: SimpleNamespace(read=slowly))
    with (
        network_camera() as camera,
        watching(None, f"http://{camera.host}/stream", tmp_path) as eye,
    ):
        looking = eye.look(1)
        while not reading.wait(0.002):
            next(looking)
        next(looking)
        read.set()
        assert result_of(looking) == HERE

        camera.frozen = jpeg_of(10)
        camera.wait_for_frames(3)
        monkeypatch.setattr(source, "DEADLINE_SECONDS", 0.5)
        with pytest.raises(MachineError, match="Lost the camera"):
            [result_of(eye.look(1)) for _ in range(2)]


@pytest.mark.parametrize("command", ["run", "resume"])
@pytest.mark.parametrize(("fault", "status"), [("extra", 2), ("taught", 2), ("HTTP error 404", 3)])
def test_a_camera_that_does_not_work_stops_the_game_before_the_port_opens(
    command, fault, status, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr("controller.api.open_link", lambda *_: pytest.fail("The port was opened."))
    if fault == "extra":
        monkeypatch.setitem(sys.modules, "cv2", None)
    elif fault != "taught":
        monkeypatch.setattr(observer, "BoardReader", lambda rig: None)
    with network_camera() as camera:
        rig = rig_file(tmp_path, {"camera": {"source": f"http://{camera.host}/x", "pegs": PEGS}})

        assert main([command, rig, "--port", "mock", "--yes", "--parked"]) == status

    said = capsys.readouterr().err
    assert fault in said
    assert "--no-camera" in said


def test_no_camera_plays_without_it(tmp_path, monkeypatch):
    machine = SimulatedMachine(rig_with(), ("A",))
    monkeypatch.setattr("controller.api.open_link", lambda *_: machine.environment().open_link())
    monkeypatch.setitem(sys.modules, "cv2", None)
    rig = rig_file(tmp_path, {"camera": {"source": "0", "pegs": PEGS}})

    options = ["--port", "mock", "--discs", "1", "--yes", "--parked", "--no-camera"]
    assert main(["run", rig, *options]) == 0
    assert machine.table.position == ("C",)


def test_the_simulated_camera_sees_a_missed_grip_that_the_machine_cannot_feel(tmp_path, capsys):
    rig = rig_file(tmp_path, TWO_DISCS, "ender3-magnet")
    options = ["simulate", rig, "--discs", "1", "--fault", "missed-grip"]
    assert main(options) == 1

    assert main([*options, "--camera"]) == 0
    assert "Disc 1 is still on A." in capsys.readouterr().out


def test_the_reader_tells_the_jaws_where_each_disc_lies_in_its_play():
    rig, clock = rig_with(TWO_DISCS, "braccio"), VirtualClock()
    camera = SimulatedCamera(rig, rig, clock)
    machine = SimulatedMachine(rig, ("B", "A"), clock, camera.see)
    small, large = machine.table.stacks.on["B"][0], machine.table.stacks.on["A"][0]
    small.x, small.y, large.y = small.x - 6.5, small.y + 3, large.y - 7
    machine.table.restack(("B", "A"))
    environment = replace(machine.environment(), observer=camera.observer)

    Player(rig, environment).play(game_for(rig, start="BA", goal="BC"))

    assert (machine.table.mishaps, machine.table.position) == ([], ("B", "C"))
    offsets = camera.observer._reader.read(camera.observer._last, 2).offsets
    assert np.array(offsets) == pytest.approx(np.array([(-6.5, 3), (0, 0)]), abs=1.5)


def test_a_later_mock_serves_the_url_that_the_rig_names_unless_it_is_taken():
    with mock_camera(rig_with()) as first:
        rig = rig_with({"camera": {"source": first.url}})
        with mock_camera(rig) as second:
            assert second.url != first.url
    with mock_camera(rig) as third:
        assert third.url == first.url


def test_the_drawn_tool_hides_the_disc_that_it_is_in_front_of():
    rig, snapshots = rig_with(name="ender3-magnet"), []
    SimulatedMachine(rig, ("B",), watcher=snapshots.append)
    renderer, peg = TableRenderer(rig), rig.pegs["B"]

    def yellow_with_tool_at(beyond):
        pose = Pose(peg.x, peg.y + beyond, peg.z)
        blue, _, red = renderer.picture(snapshots[-1]._replace(pose=pose)).T.astype(int)
        return np.sum(red - blue > 110)

    assert yellow_with_tool_at(-40) < 0.75 * yellow_with_tool_at(40)


def test_a_second_frame_that_differs_only_by_noise_is_not_read_again():
    clean, readings = np.full((48, 64, 3), 100, np.uint8), [HERE]
    noisy = clean + np.random.default_rng(0).integers(0, 6, clean.shape, np.uint8)
    camera = observer_of([])
    camera._source.pictures = lambda: iter([clean, noisy])
    camera._reader.read = lambda picture, discs, path: readings.pop()

    assert result_of(camera.look(1)) == HERE


@pytest.mark.parametrize("name", ["braccio", "mearm"])
def test_the_observer_is_told_where_the_tool_is(name):
    stage, misses = Watched(rig_with(name=name)), []

    def look_past(path, discs):
        sighting = yield from stage.camera.look(discs)
        tip = stage.table.pose.tip
        misses.extend([min(tip.away_from(line.start, line.end) for line in path)] if path else [])
        return sighting

    def find_tool(position, peg, tip, opening):
        yield
        misses.append(dist(tip, stage.table.pose.tip))
        return peg

    stage.camera.look_past, stage.camera.find_tool = look_past, find_tool
    stage.play()

    assert len(misses) >= 4
    assert max(misses) < 2


def test_pegs_marked_in_reverse_stop_the_game_before_the_tool_goes_down(monkeypatch):
    rig = rig_with(TWO_DISCS, "ender3-magnet")
    clicks, set_out = TableRenderer.clicks, TableRenderer.set_out
    reverse, events = dict(zip("ABC", "CBA", strict=True)), []
    monkeypatch.setattr(
        TableRenderer, "clicks", lambda self: {reverse[p]: at for p, at in clicks(self).items()}
    )
    monkeypatch.setattr(
        TableRenderer, "set_out", lambda self, pegs: set_out(self, tuple(map(reverse.get, pegs)))
    )

    with pytest.raises(MachineError, match="went to peg A, but the camera saw it at peg C"):
        simulate(rig, game_for(rig, start="CB"), camera=True, listener=events.append)

    stages = {event.record.stage for event in events if isinstance(event, Sent)}
    assert stages == {"moving"}


def test_a_tower_that_is_seen_at_the_goal_unexpectedly_is_no_win_until_that_is_confirmed():
    stage = Watched()
    stage.camera.look_past = lambda path, discs: stage.camera.look(discs)
    stage.camera.find_tool = pytest.fail
    stage.table.restack("CC")

    with pytest.raises(BadInput, match=r"(?s)expected on peg A.*names mixed up.*--start CC"):
        stage.play()

    stage.game = game_for(stage.rig, start="CC", goal="CC")
    assert stage.play(stated=Stated.BOARD).moves == 0


def test_a_finger_among_large_discs_is_in_the_way():
    rig = rig_with(TWO_DISCS, "dobot-magician")
    camera = SimulatedCamera(rig, rig, VirtualClock())
    picture, reader = camera._renderer.set_out(("A", "B")), camera.observer._reader
    assert reader.read(picture, 2).position == ("A", "B")
    x, y = map(round, camera._renderer.clicks()["A"].foot)

    cv2.line(picture, (x - 20, y - 8), (x - 140, 0), (125, 155, 210), 30)

    assert "in the way" in reader.read(picture, 2).why


@pytest.mark.parametrize(
    ("answers", "asked"), [("A", "A"), ("---", "AAA"), ("-A", "AA"), ("CCCC", "AAAC")]
)
def test_a_late_picture_or_a_hand_at_the_other_peg_does_not_stop_the_game(answers, asked):
    stage, pegs = Watched(rig_with(name="mearm"), discs=1), []

    def find_tool(position, peg, tip, opening):
        pegs.append(peg)
        yield from stage.camera._waiting(0.4)
        return answers[len(pegs) - 1].strip("-") or None

    stage.camera.find_tool = find_tool
    stage.camera.look_past = lambda path, discs: stage.camera.look(discs)
    stage.play()

    assert (stage.ended(), "".join(pegs)) == ("C", asked)


@pytest.mark.skipif(sys.platform == "win32", reason="There, no signal can be caught this way.")
def test_sigterm_with_no_machine_connected_ends_as_ctrl_c_does(tmp_path):
    rig = rig_file(tmp_path)
    with subprocess.Popen([*COMMAND, "calibrate", rig, "--camera"], stdout=subprocess.PIPE) as page:
        page.stdout.readline()
        page.terminate()

        assert page.wait(PATIENCE) == 130
