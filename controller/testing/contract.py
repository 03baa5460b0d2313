"""These tests hold a driver to what every driver promises, on its own mock. They need pytest.

A test file runs them all by deriving a class:

    class TestToy(DriverContract):
        rigs = ("toy",)
"""

from collections.abc import Sequence
from math import dist, inf
from pathlib import Path

import pytest

from controller.api import game_for
from controller.errors import MachineError
from controller.link.serial_link import LISTEN_SECONDS
from controller.motion.planner import steps_of
from controller.motion.steps import Line
from controller.play.simulation import Fault, simulate
from controller.rigfile import load_rig
from controller.simulator.device import MockPort
from controller.testing.harness import Harness

NEAR = 0.6  # millimetres between where a driver says that the tool is and where it really is
STILL = 0.3  # millimetres that a tool may drift while it stands


class DriverContract:
    """Runs each test on each of `rigs`. The simulated table judges, and never the driver."""

    rigs: Sequence[str | Path]  # files, or the names of example rigs

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "harness" in metafunc.fixturenames:
            metafunc.parametrize("harness", self.rigs, indirect=True)

    @pytest.fixture
    def harness(self, request: pytest.FixtureRequest) -> Harness:
        return Harness(load_rig(request.param))

    def test_connecting_moves_nothing(self, harness: Harness) -> None:
        before = harness.table.pose.tip
        harness.connect()

        assert _drift(harness) < STILL
        assert dist(harness.table.pose.tip, before) < 0.01

    def test_engaging_says_where_the_tool_really_is(self, harness: Harness) -> None:
        tip = harness.connect().run(harness.driver.engage()).tip

        assert dist(tip, harness.table.pose.tip) < NEAR
        assert harness.table.mishaps == []

    def test_steps_have_really_finished_when_perform_returns(self, harness: Harness) -> None:
        transfer = harness.grip().transfer
        assert harness.table.holding == 1

        harness.perform(steps_of(transfer.carry))
        assert dist(harness.table.pose.tip, transfer.carry[-1].line.end) < NEAR

        harness.perform(transfer.release)
        table = harness.table
        assert (table.holding, table.moves, table.mishaps) == (None, 1, [])

    def test_a_whole_game_is_won(self, harness: Harness) -> None:
        harness.play()

        assert (harness.table.position, harness.table.mishaps) == (harness.game.goal, [])

    def test_a_long_wait_keeps_the_place_and_the_grip(self, harness: Harness) -> None:
        harness.grip()

        assert _drift(harness, 700) < STILL
        assert harness.table.holding == 1

    @pytest.mark.parametrize("share", [0.15, 0.5, 0.8])
    def test_a_halt_holds_still_on_the_path_and_can_be_carried_on_from(
        self, harness: Harness, share: float
    ) -> None:
        harness.grip().carry_for(share * _carry_seconds(harness))
        asked = harness.clock.now()

        tip = harness.run(harness.driver.halt()).tip

        assert harness.clock.now() - asked < 2.5
        assert dist(tip, harness.table.pose.tip) < NEAR
        assert _drift(harness) < STILL
        assert harness.table.holding == 1
        lines = [leg.line for leg in harness.transfer.carry]
        line = min(lines, key=lambda line: tip.away_from(line.start, line.end))
        assert tip.away_from(line.start, line.end) < NEAR
        rest = [line._replace(start=tip)] if dist(tip, line.end) > 1e-3 else []
        harness.perform([*rest, *lines[lines.index(line) + 1 :], *harness.transfer.release])
        assert (harness.table.moves, harness.table.mishaps) == (1, [])

    def test_a_new_connection_finds_a_machine_that_kept_its_place(self, harness: Harness) -> None:
        harness.grip().carry_for(0.4 * _carry_seconds(harness))
        token = harness.driver.resume_token
        harness.walk_over()
        harness.cable.resets_when_opened = False
        before = harness.table.pose.tip

        reading = harness.open().connect().run(harness.driver.locate(token))

        assert reading is not None
        assert dist(reading.tip, harness.table.pose.tip) < NEAR
        assert _drift(harness) < STILL
        assert dist(harness.table.pose.tip, before) < NEAR
        assert (harness.table.holding, harness.table.mishaps) == (1, [])

    def test_a_tiny_jog_is_made(self, harness: Harness) -> None:
        start, end, opening, _ = harness.grip().transfer.carry[0].line
        before = harness.table.pose.tip

        harness.perform([Line(start, start.towards(end, 1 / dist(start, end)), opening, opening)])

        assert dist(before, harness.table.pose.tip) == pytest.approx(1, abs=NEAR)

    @pytest.mark.parametrize("fault", ["mute_at", "unplug_at", "reboot_at"])
    def test_a_fault_is_noticed_within_ten_seconds_and_names_the_port(
        self, harness: Harness, fault: str
    ) -> None:
        harness.grip()
        deadline = _carry_seconds(harness) + 10
        due = harness.clock.now() + deadline
        setattr(harness.cable, fault, harness.clock.now() + 0.3)

        with pytest.raises(MachineError, match=harness.port_name):
            harness.run(harness.driver.perform(steps_of(harness.transfer.carry)), deadline)

        assert harness.clock.now() < due

    def test_a_game_is_resumed_and_won_after_a_restart_in_mid_carry(self, harness: Harness) -> None:
        game = game_for(harness.rig, discs=1)

        result = simulate(harness.rig, game, faults=[Fault("reboot")])

        assert (result.position, result.problems) == (game.goal, [])

    @pytest.mark.parametrize(
        "answer",
        [b"", None, b"$GPGGA,\x1b[2J123519\r\n", bytes(range(256))],
        ids=["silence", "echo", "text", "binary"],
    )
    def test_a_silent_port_or_the_wrong_device_is_named_within_ten_seconds(
        self, harness: Harness, answer: bytes | None
    ) -> None:
        harness.open(MockPort(_OtherDevice(answer), harness.clock, LISTEN_SECONDS))

        with pytest.raises(MachineError, match=harness.port_name) as refusal:
            harness.run(harness.driver.connect(), 10)

        assert harness.clock.now() < 9
        assert "\x1b" not in str(refusal.value)


def _drift(harness: Harness, seconds: float = 20) -> float:
    """Return how far the tool moves while its driver idles for this long."""
    before = harness.table.pose.tip
    harness.idle(seconds)
    return dist(harness.table.pose.tip, before)


def _carry_seconds(harness: Harness) -> float:
    return harness.checker.planner.seconds_along(harness.transfer.carry)


class _OtherDevice:
    """Gives the same answer to everything or, if that is None, echoes it."""

    resets_when_opened = False

    def __init__(self, answer: bytes | None) -> None:
        self._answer, self._output = answer, b""

    def reset(self, now: float) -> None:
        self._output = b""

    def park_by_hand(self, now: float) -> None:
        """It has no tool."""

    def receive(self, data: bytes, now: float) -> None:
        self._output += data if self._answer is None else self._answer

    def advance(self, now: float) -> bytes:
        output, self._output = self._output, b""
        return output

    def next_output_at(self) -> float:
        return inf
