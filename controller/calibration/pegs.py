"""The owner shows the machine each peg, with a disc in the gripper."""

from functools import partial
from math import atan2, degrees, dist

from controller.calibration.jogging import Jogger
from controller.calibration.measuring import whole_tower
from controller.calibration.pulse_jogging import PulseJogger
from controller.calibration.readings import peg_ends, peg_reading
from controller.calibration.steering import COMMON_KEYS
from controller.calibration.stops import passes_a_limit
from controller.calibration.touches import SEEN_FREE, has_tops, peg_touch
from controller.calibration.travelling import OVER_THE_PAPER, round_the_base, tour_of, travel
from controller.calibration.wizard import Wizard, WizardStep
from controller.checking.checker import Checker
from controller.checking.report import ErrorContext
from controller.geometry import Point
from controller.motion.planner import Planner, Scene
from controller.play.keys import jog_help
from controller.rig import Rig, RigError
from controller.rig.gripper import Jaws
from controller.rig.layout import peg_axes_of, swap_if_flat
from controller.rig.rules.board import MAX_LEAN
from controller.rig.schema import Peg
from controller.session.motion import Motion
from controller.session.state import Parked

_SPARE_HEIGHTS = (10.0, 5.0, 0.0)  # over a peg whose place is only a guess: as much as is in reach


class PegTeacher:
    """Takes a reading at the foot and the top of each peg, and then parks the machine."""

    def __init__(self, wizard: Wizard, jogger: Jogger) -> None:
        self._wizard, self._jogger = wizard, jogger
        self._touching = jogger if isinstance(jogger, PulseJogger) else None
        self._name = peg_touch if self._touching else peg_reading
        self._has_disc = self._has_board = False

    @property
    def _rig(self) -> Rig:
        return self._jogger.planner.rig

    def steps(self, pegs: list[str]) -> list[WizardStep]:
        return [
            WizardStep(self._name(peg, end), partial(self._teach, peg, end))
            for peg in pegs
            for end in (("foot", "top") if has_tops(self._rig) else ("foot",))
        ]

    def try_limits(self) -> None:
        """Have the owner watch the arm where a game takes it near a limit that is in doubt."""
        wizard, jogger = self._wizard, self._touching
        if not jogger or wizard.saved.readings.get(SEEN_FREE):
            return
        wizard.saved.forget(SEEN_FREE)
        self._refit()
        rig = self._as_known()
        tour = tour_of(Planner(rig, jogger.planner.mechanism, len(rig.discs.diameters)))
        wizard.saved.keep(SEEN_FREE, [])  # From now on, the limits are the narrow ones.
        try:
            narrow = wizard.rig(with_pegs=True)
        except RigError:
            return  # The review says what is wrong.
        checker = Checker(narrow, len((game := whole_tower(narrow)).start))
        is_near = any(map(checker.planner.mechanism.excess, tour))
        if not (tour and (is_near or passes_a_limit(checker.problems_in(game)))):
            return
        if not wizard.choose(
            "\nA game comes near an end stop that you haven't found. So the tool will now go round "
            "the pegs as far as a game does. Press Ctrl-C if a joint binds or buzzes."
        ):
            return
        seen: list[float] = []
        for place in (jogger.tip._replace(z=max(tour[0].z, jogger.tip.z)), *tour):
            if not jogger.go(place):
                break
            seen += jogger.sent
        if seen and wizard.agrees("Did every joint turn freely?"):
            wizard.saved.keep(SEEN_FREE, seen)

    def park(self) -> None:
        """Let go of the disc, and leave the way that a game would."""
        wizard, jogger = self._wizard, self._jogger
        jogger.set_loose(False)
        self._refit()
        if not wizard.choose("\nThe gripper will let go, so be ready to take the disc."):
            return
        jogger.set_grip(False)
        checker = Checker(self._as_known(), 1)
        peg_axes = checker.planner.obstacles.peg_axes
        under = checker.planner.underside(jogger.tip, 1)
        nearest = min(peg_axes.values(), key=lambda peg_axis: dist(peg_axis.foot[:2], under[:2]))
        at_peg = dist(nearest.foot[:2], under[:2]) < self._rig.discs.diameters[-1] / 2
        scene = Scene(
            dict.fromkeys(peg_axes, ()),
            nearest.name if at_peg else None,
            jogger.tip,
            jogger.opening,
        )
        legs = checker.planner.travel(scene, None)
        context = ErrorContext("On the way to the parked pose,")
        if problems := checker.check_legs(legs, context):
            wizard.screen.say(f"{problems[0]}\nSo the machine stays here. Park it by hand.")
        elif wizard.choose("Take every disc off the board. The machine will then park."):
            jogger.session.set_layout(checker)
            if self._touching:
                if not self._touching.park([leg.line.end for leg in legs]):
                    wizard.screen.say("So the machine stays here. Park it by hand.")
                    return
                legs = []
            jogger.session.follow(Motion(legs, Parked(), context))

    def _teach(self, peg: str, end: str) -> None:
        wizard, jogger = self._wizard, self._jogger
        if end == "top" and self._name(peg, "foot") not in wizard.saved.readings:
            return
        wizard.saved.forget(SEEN_FREE)
        self._refit()
        if self._touching and self._touching.at_paper:
            self._make_room()
            self._touching.at_paper = self._has_board = False
        if not self._has_board:
            self._has_board = True
            wizard.screen.say("\nThe pegs. Fix the board in its place, with no discs on it.")
        self.introduce()
        jogger.trail, jogger.seen = (
            [],
            partial(wizard.hints.peg, peg, "tip" if self._touching and end == "top" else end),
        )
        jogger.extra_keys = {}
        if end == "foot":
            aim = (
                "drag the piece to where the bottom of that stack is to lie"
                if self._rig.flat
                else "bring the disc down until it lies on the board, centred"
            )
            wizard.screen.say(f"\nPeg {peg}: {aim}.")
            mechanism = jogger.planner.mechanism
            guess = mechanism.describe(Planner(self._as_known(), mechanism, 1).hold(peg, (1,)).base)
            wizard.screen.say(
                f"The readout {'will' if self._can_guess(peg) else 'may'} be near {guess}. "
                "Press t to travel there, above the pegs."
            )
            jogger.extra_keys = {"t": partial(self._travel, peg)}
        else:
            # A fit is best where it was touched, and a disc must first find the peg's tip.
            level = (
                "underside is level with the tip"
                if self._touching
                else "top is level with the peg's"
            )
            rise = self._rig.board.peg_height
            rise -= 0 if self._touching else self._rig.discs.thickness_of(1)
            wizard.screen.say(
                f"\nPeg {peg}: raise the disc, centred, until its {level}. "
                f"That is about {rise:.0f} mm up."
            )
        while jogger.until_accepted():
            reading = jogger.planner.underside(jogger.tip, 1)
            if end == "top" and (fault := self._top_fault(peg, reading)):
                wizard.screen.say(fault)
                continue
            if end == "foot":
                wizard.saved.forget(self._name(peg, "top"))
            if not self._touching:
                wizard.saved.keep(peg_reading(peg, end), list(reading))
            elif not self._touching.touch(peg_touch(peg, end)):
                continue
            return

    def _make_room(self) -> None:
        tip, park = self._jogger.tip, self._jogger.planner.mechanism.park
        if self._wizard.choose(
            "\nThe tool will go back to its parked pose, to make room for the board."
        ):
            routes = [round_the_base(tip._replace(z=tip.z + up), park) for up in OVER_THE_PAPER]
            travel(self._jogger, routes, ask=False)

    def _refit(self) -> None:
        if self._touching:
            self._touching.refit()

    def introduce(self) -> None:
        """Have disc 1 put in the gripper and list the keys, unless that has been done."""
        if self._has_disc:
            return
        self._has_disc = True
        jogger, rig = self._jogger, self._rig
        tool = jogger.planner.tool
        if rig.flat:
            taking = "Lay piece 1 with its middle under the raised stylus"
        elif isinstance(rig.gripper, Jaws):
            taking = (
                "Hold disc 1 in the jaws, with the fingers' lower edge "
                f"{tool.height(1):.1f} mm above its underside"
            )
        else:
            taking = f"Give disc 1 to {tool.name}, placed as it will be held in a game"
        self._wizard.screen.say(
            f"{taking}, and press g.\n"
            f"Keys: {jog_help(rig.machine.axes)}, {jogger.help}{COMMON_KEYS}."
        )
        if jogger.hand:
            self._wizard.screen.say("This arm is quickest taught by hand: once it grips, press h.")

    def _top_fault(self, peg: str, top: Point) -> str | None:
        foot = Point(*self._wizard.readings()[peg_reading(peg, "foot")])
        if top.z - foot.z < 1:
            return "The disc is no higher than at the foot. Raise it, or press s to skip the top."
        lean = degrees(atan2(dist(top[:2], foot[:2]), top.z - foot.z))
        if lean >= MAX_LEAN and not self._touching:  # The fit can tell which end is wrong.
            return f"That would make the peg lean {lean:.0f}°. Centre the disc, or press b."
        return None

    def _taught(self) -> dict[str, tuple[Point, Point | None]]:
        readings = self._wizard.readings()
        ends = {peg: peg_ends(self._rig, peg, readings) for peg in self._rig.pegs}
        return {peg: found for peg, found in ends.items() if found}

    @property
    def _has_moved(self) -> bool:
        """The rig's pegs may be anywhere if they were never taught, or were with another arm."""
        return self._rig.example or self._touching is not None

    def _can_guess(self, peg: str) -> bool:
        return (
            not self._has_moved or len(self._taught().keys() - {peg}) >= 2 or peg in self._taught()
        )

    def _as_known(self) -> Rig:
        """Return the rig with its taught pegs, and the rest moved to keep their layout."""
        rig, taught = self._rig, self._taught()
        feet = {name: peg_axis.foot for name, peg_axis in peg_axes_of(rig).items()}
        pegs = dict(rig.pegs)
        for name in feet.keys() - taught.keys() if self._has_moved and taught else ():
            a, b = (sorted(taught, key=lambda other: dist(feet[other], feet[name])) * 2)[:2]
            was_a, was_b, was, now_a, now_b = (
                complex(p.x, p.y)
                for p in (feet[a], feet[b], feet[name], taught[a][0], taught[b][0])
            )
            now = now_a + (was - was_a) * ((now_b - now_a) / (was_b - was_a) if a != b else 1)
            z = feet[name].z + max(taught[peg][0].z - feet[peg].z for peg in (a, b))
            pegs[name] = Peg(**swap_if_flat(rig, Point(now.real, now.imag, z))._asdict())
        for name, (foot, top) in taught.items():
            ends = swap_if_flat(rig, foot)._asdict() | {
                "top": top and swap_if_flat(rig, top)._asdict()
            }
            pegs[name] = Peg.model_validate(ends)
        return rig.model_copy(update={"pegs": pegs})

    def _travel(self, peg: str) -> None:
        jogger = self._jogger
        known = Planner(self._as_known(), jogger.planner.mechanism, 1)
        peg_axes = known.obstacles.peg_axes
        tip, under = jogger.tip, known.underside(jogger.tip, 1)
        leaving = min(
            peg_axes.values(), key=lambda peg_axis: dist(peg_axis.foot[:2], under[:2])
        )._replace(foot=tip)
        routes = []
        for spare in _SPARE_HEIGHTS:
            z = max(known.above(name, 1, spare).z for name in peg_axes)
            over = known.hold(peg, (1,)).at(z)
            # Up the way that the nearest peg leans, in case the disc is still on it.
            routes.append((leaving.point_at(max(z, tip.z)), over))
        travel(jogger, routes, ask=not self._can_guess(peg))
