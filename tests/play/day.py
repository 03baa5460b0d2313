"""An exhibit's day: one command line, restarted whenever it ends. The benchmarks use this too."""

import heapq
import random
from collections import Counter
from dataclasses import replace
from itertools import count
from math import cos, dist, hypot, inf, radians, sin, sqrt, tan, tau

from controller import game_for
from controller.clock import VirtualClock
from controller.errors import BadInput, MachineError, Stopped
from controller.motion.planner import Planner
from controller.play.player import Player, Repeat
from controller.play.simulated_machine import SimulatedMachine
from controller.puzzle.sighting import Sighting
from controller.session.events import Lifted, MoveBegan, Note, Placed, Sent
from controller.session.loop import Request
from controller.session.operator import Operator, Stated
from controller.simulator.grasp import LEAST_STEP, TOUCH
from controller.simulator.stacks import NOWHERE

ELEVATION = 35  # degrees by which the camera looks down
TOOL_RADIUS = 15.0
# Standard deviations in each of x and y, in millimetres. Together they are like the reader's.
PEG_ERROR, DISC_ERROR = 0.7, 0.5
UNREAD = 0.05  # the share of clear looks that are refused all the same

# The chance of each in one move.
FAULTS = {
    "missed grip": 1 / 50,
    "dropped disc": 1 / 200,
    "passing hand": 1 / 50,
    "restacking": 1 / 100,
    "disc taken away": 1 / 1000,
    "clean restart": 1 / 400,
    "clean restart and power cut": 1 / 400,
    "crash": 1 / 400,
    "power cut": 1 / 800,
    "lost camera": 1 / 1000,
}


class Crash(BaseException):
    """The program is gone, and nothing more that it tries will reach the machine."""


class SeenOffsets:
    """Says how far off centre the discs lie, with an error for each peg and one for each look."""

    def __init__(self, rig, seed):
        self._seeded = random.Random(f"offsets {seed}")
        self.errors = {peg: self._error(PEG_ERROR) for peg in rig.pegs}

    def of(self, stacks, discs):
        offsets = [(0, 0)] * discs
        for peg, stack in stacks.on.items():
            for disc in stack:
                off = complex(disc.x, disc.y) - complex(*stacks.peg_axes[peg].at(disc.top))
                off += self.errors[peg] + self._error(DISC_ERROR)
                offsets[disc.number - 1] = off.real, off.imag
        return tuple(offsets)

    def _error(self, deviation):
        return complex(self._seeded.gauss(0, deviation), self._seeded.gauss(0, deviation))


class LimitedCamera:
    """Sees the table as a camera would: late, and not at all through a hand or the tool.

    It takes two frames and reads each in 0.15 s. A held disc within 1 mm of its seat looks seated.
    """

    def __init__(self, machine, rig, only_when_parked=False, unread=0.0, seed=0):
        self.hands, self.fault, self.lost = 0, "", False
        self.looks = self.saved = 0
        self._machine, self._unread, self._seeded = machine, unread, random.Random(seed)
        self.offsets = SeenOffsets(rig, seed)
        park = Planner.for_rig(rig, 1).mechanism.park
        self._park = park if only_when_parked else None
        first, *_, last = rig.pegs.values()
        length = hypot(last.x - first.x, last.y - first.y)
        self._along = (last.x - first.x) / length, (last.y - first.y) / length
        # It stands across the row of pegs from where the machine parks.
        self._side = -1 if self._offset(park, first)[1] > 0 else 1

    def look(self, discs):
        self.looks += 1
        yield from self._waiting(0.17)
        first = self._frame(discs)
        yield from self._waiting(0.15)
        if first.position is None:
            return first
        second = self._frame(discs)
        yield from self._waiting(0.15)
        if second.position != first.position or self._seeded.random() < self._unread:
            return Sighting(None, "The picture is not clear.")
        return second

    def save_picture(self):
        self.saved += 1
        return "picture.png"

    def _waiting(self, seconds):
        end = self._machine.clock.now() + seconds
        while self._machine.clock.now() < end:
            yield

    def _frame(self, discs):
        table = self._machine.table
        if self.lost:
            raise MachineError("Lost the camera.")
        position = table.position
        if load := table.load:
            seat = table.stacks.surface(table.stacks.peg_axes[load.source])
            if table.pose.z + load.solid.bottom < seat + 1 and self.tool_is_on(load.source):
                position = table.position_before_lift
        if self.hands or self._tool_hides_discs():
            return Sighting(None, "Something is in the way.")
        if NOWHERE in position or self._machine.clock.now() < table._falling[1]:
            return Sighting(None, "A disc is missing.")
        stacks = [[disc.number for disc in stack] for stack in table.stacks.on.values()]
        if self.fault or any(stack != sorted(stack, reverse=True) for stack in stacks):
            return Sighting(None, self.fault or "A disc lies on a smaller one.")
        if len(position) != discs:
            return Sighting(None, f"The board has {len(position)} discs, not {discs}.")
        return Sighting(position, offsets=self.offsets.of(table.stacks, discs))

    def tool_is_on(self, peg):
        table = self._machine.table
        axis = table.stacks.peg_axes[peg]
        return dist(table.pose[:2], axis.foot[:2]) < 35 and table.pose.z < axis.top

    def _tool_hides_discs(self):
        pose, stacks = self._machine.table.pose, self._machine.table.stacks
        if self._park:
            return dist(pose[:3], self._park) > 2
        for name, stack in stacks.on.items():
            if stack:
                aside, ahead = self._offset(pose, stacks.peg_axes[name].foot)
                ahead = ahead * self._side + TOOL_RADIUS
                under_the_line = pose.z < stack[-1].top + ahead * tan(radians(ELEVATION))
                if abs(aside) < TOOL_RADIUS + stack[0].radius and ahead > 0 and under_the_line:
                    return True
        return False

    def _offset(self, point, origin):
        (x, y), dx, dy = self._along, point.x - origin.x, point.y - origin.y
        return dx * x + dy * y, dy * x - dx * y


class Agenda(VirtualClock):
    """Does things at set times, in the middle of whatever is waiting for the clock."""

    def __init__(self):
        super().__init__()
        self.due, self._order = [], count()

    def after(self, seconds, action):
        heapq.heappush(self.due, (self.now() + seconds, next(self._order), action))

    def advance(self, seconds):
        super().advance(seconds)
        while self.due and self.due[0][0] <= self.now():
            heapq.heappop(self.due)[2]()


class Day:
    """Counts the faults, the calls for a person with their reasons, and all that did harm.

    A visitor who restacks reaches in as a disc is let go or in a rest, and waits for the tool to
    leave the pegs. A `reckless` one does so at any moment at which the gripper is empty.

    A disc may fall at any moment of its carry. If it lands on its target, jaws or a fork go on
    down onto it before any look is possible. Those collisions are counted apart, in `followed`.
    """

    def __init__(
        self, rig, discs, seed, faults=FAULTS, reckless=False, clock=None, watcher=None, **camera
    ):
        self.rig, self.game = rig, game_for(rig, discs=discs)
        self.clock = clock or Agenda()
        self.machine = SimulatedMachine(rig, self.game.start, self.clock, watcher)
        self.table = self.machine.table
        self.observer = self.camera = LimitedCamera(self.machine, rig, seed=seed, **camera)
        self.faults, self.calls = Counter(), Counter()
        self.wins = self.false_wins = self.followed = 0
        self._fell_on_target = None  # how many mishaps there had been by then
        self._chances, self._reckless, self._seeded = faults, reckless, random.Random(seed)
        self._moves, self._ending, self._attended, self._called = 0, "", False, False
        self._doomed = set()

    def play(self, moves):
        self._moves, machine = moves, self.machine
        while self.table.moves < moves and not (self.table.mishaps and not self._reckless):
            self._ending = ""
            operator = Operator(["--yes", "--parked"])
            try:
                self._player(operator).play(self.game, Stated.JOURNAL, Repeat(None, rest=5))
            except BadInput as refusal:
                self._call_person(str(refusal))
            except (Crash, MachineError, Stopped) as error:
                if not (self._ending or isinstance(error, Stopped)):
                    self.faults[f"exit 3: {str(error).splitlines()[0]}"] += 1
                self._while_it_is_down()
            machine.requests.clear()
            self.table.handlings.clear()
        return self

    def _player(self, operator=None):
        environment = replace(self.machine.environment(), observer=self.observer, listener=self)
        return Player(self.rig, replace(environment, operator=operator or environment.operator))

    def __call__(self, event):
        if isinstance(event, Sent) and event.record.stage == "moving":
            self._count_followed()
        elif isinstance(event, MoveBegan) and not self._attended:
            if self.table.moves >= self._moves or (self.table.mishaps and not self._reckless):
                self.machine.requests.append(Request.FINISH)
            for fault, chance in self._chances.items():
                if self._seeded.random() < chance:
                    self._arrange(fault, self._seeded.uniform(0, event.seconds))
        elif isinstance(event, Lifted) and "dropped disc" in self._doomed:
            self._doomed.remove("dropped disc")
            self.clock.after(self._seeded.uniform(0, event.seconds), lambda: self._drop(event))
        elif isinstance(event, Placed):
            self._count_followed()
            self._let_visitors_in()
        elif isinstance(event, Note) and "Resting" in event.text:
            self._judge_win()
            if self._seeded.random() < 10 * self._chances.get("restacking", 0):
                self._arrange("restacking", 0)
                self._let_visitors_in()
        elif isinstance(event, Note) and "Centre it" in event.text:
            self.clock.after(15, self._centre_discs)
        elif isinstance(event, Note) and "goes on by itself" in event.text and not self._called:
            self._called = True
            self.clock.after(15, self._put_board_right)

    def _judge_win(self):
        self.wins += 1
        self.false_wins += self.table.position != self.machine.journal.read().goal

    def _arrange(self, fault, delay):
        if fault == "missed grip":
            if self.rig.gripper.kind == "fork":
                return
            self.table.failing_grips += 1
        elif fault == "passing hand":
            self.clock.after(delay, lambda: self._reach_in(lambda: None))
        elif fault == "restacking" and self._reckless:
            self.clock.after(delay, lambda: self._reach_in(self._restack))
        elif fault in ("dropped disc", "restacking", "disc taken away"):
            self._doomed.add(fault)
        else:
            self.clock.after(delay, lambda: self._end(fault))
            return
        self.faults[fault] += 1

    def _let_visitors_in(self):
        for fault, action in ("restacking", self._restack), ("disc taken away", self._take_disc):
            if fault in self._doomed:
                self._doomed.remove(fault)
                self._reach_in(action)

    def _reach_in(self, action):
        def finish():
            busy = not self._reckless and any(map(self.camera.tool_is_on, self.rig.pegs))
            if (busy or self.table.load) and self.clock.now() < gives_up:
                self.clock.after(0.5, finish)
                return
            if not (busy or self.table.load):
                action()
            self.camera.hands -= 1

        self.camera.hands += 1
        gives_up = self.clock.now() + 20
        self.clock.after(self._seeded.uniform(1, 12), finish)

    def _restack(self):
        if NOWHERE not in self.table.position:
            self._set_out(self._seeded.choices(list(self.rig.pegs), k=len(self.game.start)))

    def _set_out(self, position):
        """A visitor leaves each disc anywhere within its play."""
        self.table.restack(position)
        for name, stack in self.table.stacks.on.items():
            for disc in stack:
                self._put(disc, name)
        self._show()

    def _put(self, disc, peg, furthest=inf):
        """It doesn't quite touch its peg, as the table would call any rubbing a collision."""
        stacks = self.table.stacks
        furthest = min(furthest, stacks.play(disc, stacks.peg_axes[peg]) - LEAST_STEP)
        way, out = self._seeded.uniform(0, tau), furthest * sqrt(self._seeded.random())
        x, y = stacks.peg_axes[peg].at(disc.top)
        disc.x, disc.y = x + out * cos(way), y + out * sin(way)

    def _take_disc(self):
        if NOWHERE not in self.table.position:
            self.table.position_before_lift = self.table.position
            self.table.stacks.on[self.table.position[0]].pop()
            self._show()

    def _drop(self, lifted):
        if self.table.load and not self._attended:
            before = len(self.table.mishaps)
            disc, stacks = self.table.load.discs[0], self.table.stacks
            held_at = disc.x, disc.y
            self.table._let_go()
            del self.table.mishaps[before:]  # The fall is the fault, and not its result.
            peg = self.table.position[disc.number - 1]
            if peg == lifted.move.source and self.table.opening and self.table.pose.z < disc.top:
                # It has not left the fingers, which can't close any further.
                (disc.x, disc.y), self.table._slipped_on = held_at, 2 * (disc.radius + TOUCH)
            elif peg == lifted.move.target:
                self._fell_on_target = before
            elif peg != NOWHERE and self.table.pose.z > stacks.peg_axes[peg].top:
                self._put(disc, peg)
            self._show()

    def _count_followed(self):
        before, self._fell_on_target = self._fell_on_target, None
        if before is not None and self.table.mishaps[before:]:
            self.followed += 1
            del self.table.mishaps[before:]

    def _show(self):
        self.table.put_tool(self.table.pose)

    def _end(self, fault):
        if self._ending or self._attended:
            return
        self._ending = fault
        self.faults[fault] += 1
        if fault == "lost camera":
            self.camera.lost = True
        elif fault.startswith("clean"):
            self.machine.requests.append(Request.FINISH)
        else:
            self.machine.cable.unplug_at = self.clock.now()
            raise Crash

    def _while_it_is_down(self):
        machine, fault, self._ending = self.machine, self._ending, "down"
        machine.walk_over(power_cut="power cut" in fault)
        machine._excuse_fall()
        self._count_followed()
        self.camera.lost = False
        # On Linux, a board that was left unparked is not reset when its port is next opened.
        machine.cable.resets_when_opened = machine.device.resets_when_opened and fault != "crash"
        self._doomed.clear()

    def _is_in_order(self):
        stacks = [[disc.number for disc in stack] for stack in self.table.stacks.on.values()]
        legal = all(stack == sorted(stack, reverse=True) for stack in stacks)
        return legal and (self.table.load or NOWHERE not in self.table.position)

    def _put_board_right(self):
        self._called = False
        if not self._is_in_order():
            self.calls["a disc was off its peg, and the machine waited"] += 1
            self.camera.hands += 1
            self.table.restack(self.table.position_before_lift)
            self.clock.after(3, lambda: setattr(self.camera, "hands", self.camera.hands - 1))

    def _centre_discs(self):
        self.calls["a disc lay too far to one side, and the machine waited"] += 1
        for name, stack in self.table.stacks.on.items():
            for disc in stack:
                self._put(disc, name, 1)
        self._show()

    def _call_person(self, refusal):
        """The person puts any fallen disc back, and answers `resume` truthfully."""
        machine, self._attended = self.machine, True
        if "not certain where" in refusal:
            why = "stopped dead with a disc in hand"
        elif "can't be confirmed" in refusal:
            why = "a disc was off its peg at a start"
        else:
            why = refusal.split(" Nothing has moved")[0]
        self.calls[why] += 1
        machine.walk_over()
        machine._excuse_fall()
        if not self._is_in_order():
            self.table.restack(self.table.position_before_lift)
        self._player().resume()
        machine._excuse_fall()
        self._judge_win()
        self._attended = False
