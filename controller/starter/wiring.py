"""Asks which board drives a servo arm, and what is plugged in where."""

from functools import partial
from typing import NamedTuple

from controller.errors import BadInput
from controller.families.pulses.settings import Plugged, PulseArm, Servos, split_pin
from controller.flashing.toolchains import BOARDS
from controller.registry import driver_names, machine_named, part_of
from controller.rig.gripper import Jaws
from controller.rigfile.writing import KeyPath, Value
from controller.starter.asking import Asker
from controller.starter.draft import Draft
from controller.text import either

_SKETCH = "servo"
_PINS = 6, 7, 8, 9, 10, 11, 12  # none of which carries I2C or the serial link
_PINS_ON = {"esp32": (13, 14, 25, 26, 27, 32, 33)}  # Its 6 to 11 are wired to its flash.
_WIDE_RANGE_US = {"min": 496, "max": 2496}
_MEGA_A0 = 54
_NONE = ("none", "no", "-")


class Controller(NamedTuple):
    """Says what sends the servos' pulses."""

    name: str
    driver: str
    pca9685: bool = False

    @property
    def needs_sketch(self) -> bool:
        return self.driver == _SKETCH


def choose_controller(asker: Asker, machine: PulseArm) -> Controller:
    options = dict.fromkeys(BOARDS, "") | {"other": "any other board for the Arduino IDE"}
    drivers = dict.fromkeys(options, _SKETCH)
    for driver in driver_names():
        if driver != _SKETCH and (machine.driver == driver or _drives_servos(driver)):
            known_as = machine_named(driver).identification
            options[driver], drivers[driver] = known_as.name if known_as else "", driver
    usual = "uno" if machine.driver == _SKETCH else machine.driver
    name = asker.choice("Which board is plugged into the computer?", options, usual)
    chip = drivers[name] == _SKETCH and asker.agrees(
        "Are the servos plugged into a PCA9685, the board with 16 channels?",
        bool(getattr(machine, "pca9685", None)),
    )
    return Controller(name, drivers[name], chip)


def ask_wiring(asker: Asker, draft: Draft, controller: Controller) -> None:
    machine = draft.rig.machine_as(PulseArm)
    settings: type[PulseArm] = part_of(controller.driver, "settings")
    servo_key = "channel" if controller.pca9685 else settings.plug_key
    parts: dict[KeyPath, tuple[Plugged, str]] = {
        ("machine", "servos", name): (servo, servo_key)
        for name in Servos.model_fields
        if (servo := getattr(machine.servos, name))
    }
    parts |= {("machine", "outputs", n): (o, settings.plug_key) for n, o in machine.outputs.items()}
    usual = _usual_plugs(parts, controller)
    changes = _other_keys(machine, settings, controller)
    changes |= {(*path, part.plug_key): None for path, (part, _) in parts.items()}
    comments = {"machine.driver": _driver_comment(controller)}
    if "range_us" in settings.model_fields:
        comments["machine.range_us"] = "set each channel's Min and Max to these on the board"

    def ask_plug(path: KeyPath, key: str) -> str:
        optional = ", or none" if path[-1] == "roll" else ""
        typed = asker.text(f"{path[-1]}: which {key}{optional}?", usual[path])
        return _pin_on(controller.name, typed) if key == "pin" else typed

    def ask(each: bool) -> None:
        answers: dict[KeyPath, Value | None] = {}
        for path, (_, key) in parts.items():
            if each:  # The next round offers what was typed in this one.
                usual[path] = asker.until_usable(partial(ask_plug, path, key))
            if path[-1] == "roll" and usual[path].lower() in _NONE:
                answers[path] = None
            else:
                answers[*path, key] = usual[path]
        if controller.pca9685 and each:
            answers["machine", "pca9685", "address"] = asker.text("The PCA9685's address:", "0x40")
        draft.change(changes | answers, comments)

    asker.say("\nThis is the usual wiring:")
    for path, (_, key) in parts.items():
        asker.say(f"  {path[-1]:9} {key} {usual[path]}")
    # Whatever is wrong with the usual wiring, the next round asks about each part.
    rounds = iter([not asker.agrees("Is yours like that, or will it be?", True)])
    asker.until_usable(lambda: ask(next(rounds, True)))


def ask_gcode(asker: Asker, draft: Draft) -> None:
    """Ask for the lines that work a gantry's gripper, where the shipped rig has such lines."""
    gripper = draft.rig.gripper
    verbs = ("lowers", "lifts") if draft.rig.flat else ("switches on", "switches off")
    lines = {key: getattr(gripper, key) for key in ("grip", "release")}
    if isinstance(gripper, Jaws) or not all(
        len(actions) == 1 and isinstance(actions[0], str) for actions in lines.values()
    ):
        return
    asker.say("")
    asker.until_usable(
        lambda: draft.change(
            {
                ("gripper", key): [asker.text(f"Which G-code {verb} the {gripper.kind}?", line)]
                for (key, (line,)), verb in zip(lines.items(), verbs, strict=True)
            }
        )
    )


def _pin_on(board: str, typed: str) -> str:
    """Return a pin as the rig needs it, or refuse one that this board is known to lack."""
    if not (name := split_pin(typed)):
        return typed
    prefix, number = name
    if prefix in ("A", "D") and board in ("esp32", "pico"):
        raise BadInput(f"{typed} is a different pin on each such board. Type its GPIO number.")
    if prefix == "A":
        return str(_MEGA_A0 + number) if board == "mega" and number > 5 else typed
    if board in BOARDS and number not in (pins := BOARDS[board].pins):
        has = f"{pins[0]} to {pins[-1]}" if isinstance(pins, range) else either(map(str, pins))
        raise BadInput(f"The {board} has no pin {number} to use. It has {has}.")
    return typed


def _drives_servos(driver: str) -> bool:
    try:
        return issubclass(part_of(driver, "settings"), PulseArm)
    except BadInput:  # Another package is broken, which is no reason to stop.
        return False


def _usual_plugs(
    parts: dict[KeyPath, tuple[Plugged, str]], controller: Controller
) -> dict[KeyPath, str]:
    """Keep the shipped rig's plugs where this board has them, and otherwise count up."""
    like_an_uno = controller.name not in ("esp32", "pico", "other") and not controller.pca9685
    usual: dict[KeyPath, str] = {}
    for key, free in (("pin", _PINS_ON.get(controller.name, _PINS)), ("channel", range(16))):
        these = {path: part for path, (part, wanted) in parts.items() if wanted == key}
        kept = all(part.plug_key == key for part in these.values())
        if kept and (key == "channel" or like_an_uno):
            usual |= {path: str(part.plug) for path, part in these.items()}
        else:
            usual |= dict(zip(these, map(str, free), strict=False))
    return usual


def _other_keys(
    machine: PulseArm, settings: type[PulseArm], controller: Controller
) -> dict[KeyPath, Value | None]:
    changes: dict[KeyPath, Value | None] = {("machine", "driver"): controller.driver}
    if controller.driver != machine.driver:
        foreign = machine.model_fields_set - settings.model_fields.keys()
        changes |= {("machine", key): None for key in (*foreign, "baud")}
        if "range_us" in settings.model_fields:
            changes["machine", "range_us"] = _WIDE_RANGE_US
    if controller.pca9685:
        # A shield's gate has nothing to do with servos that aren't on the shield.
        changes |= {("machine", "pca9685", "address"): "0x40", ("machine", "power_pin"): None}
    else:
        changes["machine", "pca9685"] = None
    if controller.name in ("esp32", "pico"):
        changes["machine", "power_pin"] = None
    return changes


def _driver_comment(controller: Controller) -> str:
    if not controller.needs_sketch:
        return "docs/servo-boards.md has this board's settings"
    board = "your board" if controller.name == "other" else f"the {controller.name}"
    return f"{board}, with our sketch: see docs/ports-and-firmware.md"
