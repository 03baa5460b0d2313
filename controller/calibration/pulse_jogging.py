"""Jogs a servo arm by raw pulses, so that each touch can improve the steering for the next."""

from collections.abc import Sequence
from contextlib import suppress
from math import dist

from controller.calibration.jogging import Jogger
from controller.calibration.readings import has_stops
from controller.calibration.servos import US_PER_SECOND
from controller.calibration.touches import touches_in
from controller.calibration.wizard import Wizard
from controller.families.pulses.calibration import calibration_of
from controller.families.pulses.driver.pulse_map import PulseMap
from controller.families.pulses.settings import PulseArm
from controller.geometry import Point, spaced
from controller.kinematics import Angles, kinematics_of
from controller.kinematics.inverse import InverseKinematics
from controller.kinematics.limits import Limit, limits_of
from controller.motion.planner import Planner
from controller.rig import Rig, RigError
from controller.rig.arm import SerialArm
from controller.session.background import computing
from controller.session.session import Session

_STRAIGHT = 15.0  # millimetres over which turning every joint evenly is as good as a line
_TILTS = {"<": -1, ">": 1, ",": -1, ".": 1}  # with Shift or without
_ROUNDING, _MOST_PAST = 0.05, 12.0  # degrees


class PulseJogger(Jogger):
    """Steers by the arm as it has been fitted so far, and can tilt a hand that isn't upright."""

    def __init__(self, wizard: Wizard, session: Session) -> None:
        super().__init__(wizard, session)
        self.at_paper = False  # and so where the board is to stand
        self._tilt = 0.0
        self._blocked_by: Limit | None = None
        self._passable: set[str] = set()  # the keys of the limits that the owner has let it pass
        self._pulses = self._parked()
        session.set_pulses(self._pulses)  # The board's limits would be those of the unfitted arm.

    @property
    def tip(self) -> Point:
        return kinematics_of(self._machine.kinematics).forward(self._angles).tip

    @property
    def opening(self) -> float:
        jaws = self._machine.servos.jaws
        return calibration_of(jaws).value(self._pulses[len(self._joints)]) if jaws else 0.0

    @property
    def help(self) -> str:
        return super().help + ("< > tilts the hand, " if "wrist" in self._joints else "")

    @property
    def sent(self) -> tuple[float, ...]:
        """Return the joints' pulses as the board has rounded them."""
        return tuple(map(self._machine.as_sent, self._pulses[: len(self._joints)]))

    def touch(self, name: str, mark: Sequence[float] = ()) -> bool:
        """Keep the joints' pulses, unless another touch has them."""
        wizard, sent = self.wizard, self.sent
        touches = touches_in(wizard.file.rig, wizard.saved.readings)
        if any(touch.pulses_us == sent for touch in touches if touch.name != name):
            wizard.screen.say("The disc has not moved since the last touch.")
            return False
        wizard.saved.keep(name, [*mark, *sent])
        wizard.screen.say("Taken. Fitting...")
        return True

    def refit(self) -> None:
        """Steer by all the touches that have been taken, unless they make no arm at all."""

        def fitted() -> Rig:
            with suppress(RigError):
                return self.wizard.rig()
            return self.planner.rig

        # A fit takes seconds on a small computer, and the board must not be left unwatched.
        if (rig := self.wizard.wait(computing(fitted))).machine != self._machine:
            self.planner, self._tilt = Planner.for_rig(rig, 1), 0.0
            self._arm = kinematics_of(self._machine.kinematics)
        self.session.loop.attend()  # Keys that were pressed meanwhile must not take the next touch.

    def go(self, *places: Point) -> bool:
        path = [
            self._solve(start.towards(end, along / dist(start, end)))
            for start, end in zip((self.tip, *places), places, strict=False)
            if dist(start, end) > 1e-3
            for along in spaced(0, dist(start, end), _STRAIGHT)[1:]
        ]
        return self._turn_through(path)

    def jog(self, way: tuple[int, int, int]) -> None:
        self._blocked_by = None
        super().jog(way)
        self._offer_to_pass()

    def press(self, key: str) -> None:
        if key not in _TILTS or "wrist" not in self._joints:
            super().press(key)
            return
        was, self._tilt = self._tilt, self._tilt + _TILTS[key] * self.step
        if not self._turn_through([self._solve(self.tip)]):
            self._tilt = was
            self._offer_to_pass()

    def set_grip(self, gripping: bool) -> None:
        tool, jaws = self.planner.tool, self._machine.servos.jaws
        if not jaws:
            super().set_grip(gripping)
            return
        pulses, opening = [*self._pulses], tool.closed(1) if gripping else tool.opening(1)
        pulses[len(self._joints)] = calibration_of(jaws).pulse_us(opening)
        self._move(pulses)
        self.gripping = gripping

    def park(self, through: list[Point]) -> bool:
        """End at the very pulses that the next connection expects, or return False."""
        self._tilt = 0.0
        if parked := self.go(*through):
            self._move(self._parked())
        return parked

    @property
    def _machine(self) -> PulseArm:
        return self.planner.rig.machine_as(PulseArm)

    @property
    def _joints(self) -> tuple[str, ...]:
        return kinematics_of(self._machine.kinematics).joints

    @property
    def _angles(self) -> Angles:
        servos = (getattr(self._machine.servos, joint) for joint in self._joints)
        return tuple(calibration_of(s).value(p) for s, p in zip(servos, self._pulses, strict=False))

    def _parked(self) -> list[float]:
        machine, pulses = self._machine, PulseMap(self.planner.rig, self._machine)
        steps = pulses.of(
            kinematics_of(machine.kinematics).parked(machine.park), pulses.rest_opening
        )
        return [step * machine.pulse_step_us for step in steps]

    def _offer_to_pass(self) -> None:
        """Until the fit is done, a limit that was never measured may not be where it seems."""
        limit, wizard, self._blocked_by = self._blocked_by, self.wizard, None
        if not limit or limit.key in self._passable or has_stops(wizard.saved.readings, limit):
            return
        question = "Its angles may still be some degrees out. Is it free to turn further?"
        if wizard.agrees(question):
            self._passable.add(limit.key)
            wizard.screen.say("Go on in small steps, and stop before anything binds.")
        wizard.screen.pass_keys_on(True)

    def _solve(self, tip: Point) -> Angles | None:
        arm = self._machine.kinematics
        if isinstance(arm, SerialArm):
            arm = arm.model_copy(update={"pitch": arm.pitch + self._tilt})
        return InverseKinematics(arm).solve(tip)

    def _turn_through(self, path: list[Angles | None]) -> bool:
        if obstacle := next(filter(None, map(self._limit_passed, path)), None):
            self.wizard.screen.say(f"That would pass {obstacle}.")
            return False
        for angles in filter(None, path):
            self._move([*self._pulses_at(angles), *self._pulses[len(angles) :]])
        return True

    def _limit_passed(self, angles: Angles | None) -> str | None:
        if angles is None:
            return "the arm's reach"
        # A new fit may find a joint beyond its limit, and it must be able to come back.
        for limit in limits_of(self._machine.kinematics, self._joints):
            allowed = _MOST_PAST if limit.key in self._passable else 0.0
            if limit.excess(angles) > max(allowed, limit.excess(self._angles)) + _ROUNDING:
                self._blocked_by = limit
                return limit.name
        low, high = self._machine.pulse_range_us
        return None if all(low <= p <= high for p in self._pulses_at(angles)) else "a servo's limit"

    def _pulses_at(self, angles: Angles) -> list[float]:
        servos = (getattr(self._machine.servos, joint) for joint in self._joints)
        return [calibration_of(s).pulse_us(angle) for s, angle in zip(servos, angles, strict=True)]

    def _move(self, pulses: list[float]) -> None:
        furthest = max(abs(new - old) for new, old in zip(pulses, self._pulses, strict=True))
        self._pulses = pulses
        self.session.set_pulses(pulses, max(0.04, furthest / US_PER_SECOND))
