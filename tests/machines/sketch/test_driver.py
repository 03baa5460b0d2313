import random
import re
from functools import cache

import pytest

from controller.errors import MachineError, Stopped
from controller.machines.sketch.driver.wire import Decoder, encode
from controller.session.events import Lifted
from controller.session.loop import Request
from controller.simulator.cable import Noise
from controller.testing.harness import Harness
from tests.support import ROOT, rig_with

PAGE = (ROOT / "firmware_protocol.md").read_text(encoding="utf-8")


def test_commands_are_framed_exactly_as_the_protocol_page_shows():
    examples = re.findall(r"^> ((\d+) (.*)\*\w{4})$", PAGE, re.MULTILINE)
    wrong = [line for line, n, text in examples if encode(int(n), text) != f"{line}\n".encode()]

    assert len(examples) > 20
    assert wrong == ["42 SERVO 9 1000 20000*6403"]  # the page's damaged line


def said(lines):
    return [(number, message.word, message.rest, damaged) for number, message, damaged in lines]


@pytest.mark.parametrize("cut", range(42))
def test_replies_survive_a_split_at_any_byte(cut):
    wire = b"7 ok free=46*FEA7\n! done item=8*D70E\n"
    decoder = Decoder()

    assert said(decoder.feed(wire[:cut]) + decoder.feed(wire[cut:])) == [
        (7, "ok", "free=46", b""),
        (None, "done", "item=8", b""),
    ]


def test_a_lost_line_feed_costs_nothing_and_a_flipped_bit_is_garbage():
    found = Decoder().feed(b"7 ok free=46*FEA7! done item=8*D70E\n7 ok free=47*FEA7\n")

    assert said(found) == [
        (7, "ok", "free=46", b""),
        (None, "done", "item=8", b""),
        (None, "damaged", "", b"7 ok free=47*FEA7\n"),
    ]


def test_arbitrary_bytes_neither_crash_the_decoder_nor_pile_up():
    seeded, decoder = random.Random(3), Decoder()
    for _ in range(2000):
        alphabet = seeded.choice([bytes(range(256)), b"*\n!01AF ok", b"x"])
        decoder.feed(bytes(seeded.choices(alphabet, k=seeded.randrange(300))))
        assert len(decoder._partial) <= 200

    assert said(decoder.feed(b"\n7 ok free=46*FEA7\n"))[-1] == (7, "ok", "free=46", b"")


def prepared():
    return Harness(rig_with(), discs=3)


@cache
def seconds_on_a_clean_line():
    return prepared().play().seconds


@pytest.mark.parametrize("seed", range(8))
def test_a_game_survives_a_noisy_line_and_is_hardly_slower(seed):
    machine = prepared()
    machine.cable.noise = Noise(1 / 20, seed)

    outcome = machine.play()

    assert machine.cable.noise.damaged_lines > 50
    assert (machine.table.mishaps, machine.table.position) == ([], machine.game.goal)
    assert outcome.seconds < 1.25 * seconds_on_a_clean_line()


def after_a_stall(seconds):
    machine = prepared()
    read_keys, stall_at = machine.keys, [5.5]

    def keys():
        if stall_at and machine.clock.now() > stall_at[0]:
            stall_at.clear()
            machine.clock.advance(seconds)
        return read_keys()

    machine.keys = keys
    machine.play()
    return machine.table


def test_a_hiccup_in_the_host_is_ridden_out():
    assert after_a_stall(3).position == ("C", "C", "C")


def test_a_game_does_not_carry_on_by_itself_after_the_computer_slept():
    with pytest.raises(MachineError, match="suspended for 60 seconds"):
        after_a_stall(60)


def test_a_board_that_holds_the_arm_elsewhere_is_not_jumped_to_the_parked_pose():
    machine = prepared()
    machine.listener = lambda e: isinstance(e, Lifted) and machine.requests.append(Request.HALT)
    with pytest.raises(Stopped):
        machine.play()
    pose = machine.table.pose
    machine.cable.resets_when_opened, machine.journal = False, prepared().journal

    with pytest.raises(MachineError, match="still holding the arm away"):
        machine.play()

    assert machine.table.pose == pose
