"""Finds the programs that can build and upload the sketch, and gives their command lines."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from controller.errors import BadInput
from controller.text import either, quoted

DEBIAN_HARDWARE = Path("/usr/share/arduino/hardware")
_INSIDE_THE_IDE = "app/lib/backend/resources"


class ArduinoModel(NamedTuple):
    fqbn: str  # its name to Arduino's tools
    baud: int = 115_200  # of its bootloader
    chip: str | None = None  # to avrdude, unless only arduino-cli can flash it
    programmer: str = "arduino"
    # Those that the sketch can drive, if known. The board itself has the last word, on connecting.
    pins: Sequence[int] = ()

    @property
    def core(self) -> str:
        return ":".join(self.fqbn.split(":")[:2])


_UNO = range(2, 20)
_ESP32 = 2, 4, 5, *range(12, 20), 21, 22, 23, 25, 26, 27, 32, 33
BOARDS = {
    "uno": ArduinoModel("arduino:avr:uno", chip="atmega328p", pins=_UNO),
    "nano": ArduinoModel("arduino:avr:nano:cpu=atmega328", chip="atmega328p", pins=_UNO),
    "nano-old": ArduinoModel("arduino:avr:nano:cpu=atmega328old", 57_600, "atmega328p", pins=_UNO),
    "mega": ArduinoModel(
        "arduino:avr:mega:cpu=atmega2560", chip="atmega2560", programmer="wiring", pins=range(2, 70)
    ),
    "uno-r4-minima": ArduinoModel("arduino:renesas_uno:minima", pins=_UNO),
    "uno-r4-wifi": ArduinoModel("arduino:renesas_uno:unor4wifi", pins=_UNO),
    "leonardo": ArduinoModel("arduino:avr:leonardo", pins=range(2, 31)),
    "esp32": ArduinoModel("esp32:esp32:esp32", pins=_ESP32),
    "pico": ArduinoModel("rp2040:rp2040:rpipico", pins=(*range(2, 23), 26, 27, 28)),
}
_FQBN = re.compile(r"\w[\w.-]*(:[\w.-]+){2}(:[\w.=,-]+)?", re.ASCII)
# Arduino's own index lacks this core.
_PICO_INDEX = (
    "https://github.com/earlephilhower/arduino-pico/releases/download/global/"
    "package_rp2040_index.json"
)


def board_named(name: str) -> ArduinoModel:
    """Return one of `BOARDS`, or any other board by its full name to arduino-cli."""
    for short, board in BOARDS.items():
        if name.casefold() == short or name == board.fqbn:
            return board
    if not _FQBN.fullmatch(name):
        raise BadInput(
            f"--board is {quoted(name)}. Use {either(BOARDS)}, or a name such as "
            "esp32:esp32:esp32s3 from `arduino-cli board listall`."
        )
    return ArduinoModel(name)


def how_to_install_core(board: ArduinoModel) -> str:
    index = f" --additional-urls {_PICO_INDEX}" if board.core == "rp2040:rp2040" else ""
    return (
        f"`arduino-cli core update-index{index}`, "
        f"then `arduino-cli core install {board.core}{index}`"
    )


@dataclass(frozen=True)
class ArduinoCli:
    program: str

    def build(self, board: ArduinoModel, sketch: Path, build: Path) -> list[str]:
        return [
            *(self.program, "compile", "--fqbn", board.fqbn),
            *("--build-path", str(build), str(sketch.parent)),
        ]

    def upload(self, board: ArduinoModel, sketch: Path, build: Path, port: str) -> list[str]:
        return [
            *(self.program, "upload", "--fqbn", board.fqbn, "--port", port, "--verify"),
            *("--input-dir", str(build), str(sketch.parent)),
        ]


@dataclass(frozen=True)
class BuilderAndAvrdude:
    """Uses arduino-builder and avrdude, as Debian and its relatives package them."""

    builder: str
    avrdude: str

    def build(self, board: ArduinoModel, sketch: Path, build: Path) -> list[str]:
        return [
            *(self.builder, "-compile", "-fqbn", board.fqbn, "-tools", "/usr/bin"),
            *("-hardware", str(DEBIAN_HARDWARE), "-hardware", "/usr/share/arduino-builder"),
            # Debian's Arduino core doesn't compile without this.
            *("-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__"),
            *("-build-path", str(build), str(sketch)),
        ]

    def upload(self, board: ArduinoModel, sketch: Path, build: Path, port: str) -> list[str]:
        return [
            *(self.avrdude, "-p", str(board.chip), "-c", board.programmer, "-b", str(board.baud)),
            # A bare name, as a colon in a folder's would split the argument.
            *("-P", port, "-q", "-D", "-U", f"flash:w:{sketch.name}.hex:i"),
        ]


# Each gives the command lines that build and upload. Both are run in the folder `build`.
Toolchain = ArduinoCli | BuilderAndAvrdude


def find_toolchain(board: ArduinoModel) -> Toolchain:
    if cli := _find("arduino-cli", *_ide_folders()):
        return ArduinoCli(cli)
    builder, avrdude = _find("arduino-builder"), _find("avrdude")
    if board.chip and builder and avrdude and (DEBIAN_HARDWARE / "arduino" / "avr").is_dir():
        return BuilderAndAvrdude(builder, avrdude)
    others = ", or avrdude with arduino-builder" if board.chip else ""
    raise BadInput(
        f"Building and uploading the sketch for this board needs arduino-cli{others}.\n"
        f"{_how_to_install(board)}\n"
        "Or write the sketch out with `hanoi-arm flash -o DIR`, and upload it with the Arduino IDE."
    )


def _find(program: str, *other_folders: Path) -> str | None:
    found = shutil.which(program) or shutil.which(
        program, path=os.pathsep.join(map(str, other_folders))
    )
    return found and str(Path(found).absolute())


def _ide_folders() -> list[Path]:
    """Return the folders where version 2 of the Arduino IDE keeps its copy of arduino-cli."""
    if sys.platform == "darwin":
        return [Path("/Applications/Arduino IDE.app/Contents/Resources", _INSIDE_THE_IDE)]
    homes = {"LOCALAPPDATA": "Programs/Arduino IDE", "PROGRAMFILES": "Arduino IDE"}
    return [
        Path(os.environ[variable], folder, "resources", _INSIDE_THE_IDE)
        for variable, folder in homes.items()
        if variable in os.environ
    ]


def _how_to_install(board: ArduinoModel) -> str:
    commands = {
        "win32": "`winget install ArduinoSA.CLI`, open a new terminal, and run",
        "darwin": "`brew install arduino-cli`, then",
    }
    core = how_to_install_core(board)
    if sys.platform in commands:
        return f"Run {commands[sys.platform]} {core}."
    download = f"it from arduino.github.io/arduino-cli, and run {core}."
    if not board.chip:
        return f"Get {download}"
    return (
        "On Debian, Ubuntu or Raspberry Pi OS: "
        "`sudo apt install avrdude arduino-builder arduino-core-avr`.\n"
        f"For arduino-cli, get {download}"
    )
