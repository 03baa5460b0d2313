"""`calibrate --camera` in a browser, with the mock's camera."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest

from controller.cli.main import main
from controller.rigfile import load_rig
from tests.support import rig_text
from tests.terminal import COMMAND, PATIENCE, serving

# Where a person who looked at the mock's picture of this rig would click: each foot, then its top.
CLICKS = [(142, 271), (128, 206), (319, 270), (320, 206), (497, 270), (509, 205)]


@contextmanager
def setting_up(rig):
    command = [*COMMAND, "calibrate", rig, "--camera"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().split()[-1]
        finally:
            process.kill()


def on_screen(tab, pixel):
    box = tab.page.locator("#picture").bounding_box()
    scale = box["width"] / 640
    return box["x"] + (pixel[0] + 0.5) * scale, box["y"] + (pixel[1] + 0.5) * scale


def test_the_owner_sets_the_camera_up_and_look_then_reads_it(tab, tmp_path, capsys):
    rig = tmp_path / "rig.yaml"
    before = "# Mine.\n" + rig_text("cnc-3018", {"discs.diameters": lambda sizes: sizes[::2]})
    rig.write_text(before)
    with serving(rig, "--camera") as mock, setting_up(str(rig)) as (process, link):
        url = mock.process.stdout.readline().strip()

        def set_out(position):
            mock.tell(position)
            mock.until("The ")

        with pytest.raises(HTTPError, match="403"):
            build_opener(ProxyHandler({})).open(link.partition("?")[0] + "news")
        set_out("clear")
        tab.page.goto(link)
        tab.shows("#prompt", "Choose the camera.")
        tab.page.fill("#source", url.replace("//", "//me:se'c:ret@"))
        tab.press("Use this")
        tab.shows("#prompt", "Click the foot of peg A.")
        for pixel in [*CLICKS[:5], (600, 440)]:
            tab.page.mouse.click(*on_screen(tab, pixel))
        tab.shows("#mark-fault", "no camera would see")
        tab.page.mouse.down()
        tab.page.mouse.move(*on_screen(tab, CLICKS[5]))
        tab.page.mouse.up()

        tab.shows("#prompt", "which end of the row of pegs is the parked tool nearer to?")
        tab.press("→ Right")
        tab.shows("#side-fault", "marked under the wrong names")
        assert tab.page.locator("#teach").get_attribute("aria-disabled") == "true"
        if picture := os.environ.get("HANOI_SCREENSHOT"):
            tab.page.screenshot(path=Path(picture).with_stem("swapped"))
        tab.press("← Left")
        tab.shows("#prompt", "Set the discs out")
        tab.shows("#stacks", "On A: 3, 2, 1.")
        set_out("AAA")
        tab.press("Teach")
        tab.shows("#taught", "Forget AAA")
        tab.page.reload()
        tab.shows("#stacks", "On C: 3, 2, 1.")
        tab.press("Teach")
        tab.shows("#fault", "The picture is the same as for AAA.")
        set_out("CCC")
        tab.press("Teach")
        tab.shows("#stacks", "On A: 3. On B: 1. On C: 2.")
        set_out("BCA")
        tab.shows("#seen", "It sees BCA.")
        assert tab.page.locator("#lines .disc").count() == 6
        assert tab.texts("#advice li") == []
        assert "se'c" not in tab.page.content() + tab.page.input_value("#source")
        if picture := os.environ.get("HANOI_SCREENSHOT"):
            tab.page.screenshot(path=picture)
        assert rig.read_text() == before

        tab.press("Save")
        tab.shows("#prompt", "Saved.")
        assert "se'c" not in process.communicate(timeout=PATIENCE)[0]
        assert process.returncode == 0
        set_out("BBA")
        assert main(["look", str(rig), "--json"]) == 0

    assert json.loads(capsys.readouterr().out) == {"position": "BBA"}
    assert rig.read_text().startswith(before)
    assert [Path(backup).read_text() for backup in tmp_path.glob("*.bak")] == [before]
    saved = [end for peg in load_rig(rig).camera.pegs.values() for end in (peg.foot, peg.top)]
    assert np.abs(np.subtract(saved, CLICKS)).max() < 1
