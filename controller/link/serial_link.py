"""Opens a serial port and carries its bytes, or says plainly why that failed."""

import errno
import sys
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Any, Protocol

from controller.clock import Clock, WallClock
from controller.errors import BadInput, MachineError

LISTEN_SECONDS = 0.02
_MOST_UNREAD = 4096
_LINE_SECONDS = 0.1
_ESP32_RESTART = (
    *(("rts", False), ("dtr", False)),
    *(("rts", True), ("rts", False)),
    *(("dtr", True), ("rts", True)),
)

CH340_FAULT = (
    "Windows can't set the port up. With a CH340 chip that is a fault of version 3.8 of its "
    "driver: roll it back in Device Manager, or install version 3.5. With any other, plug the "
    "cable in again."
)
NOT_ALLOWED = (
    "you aren't allowed to open this port. On Linux, join the group that `ls -l` shows for it "
    "(usually `sudo usermod -aG dialout $USER`), then log in again."
)


class Port(Protocol):
    """Has the part of a pyserial port that is used. `read` waits up to LISTEN_SECONDS."""

    @property
    def in_waiting(self) -> int: ...

    def read(self, size: int, /) -> bytes: ...

    def write(self, data: bytes, /) -> int | None: ...

    def close(self) -> None: ...


class Link:
    """Sends bytes to a port, keeps what arrives until a driver takes it, and tells the time."""

    def __init__(self, port: Port, name: str, clock: Clock) -> None:
        self.name = name
        self.now = clock.now
        self._port = port
        self._unread = b""
        self.log: Callable[[str], None] | None = None
        # A driver calls this with the time until which only bytes from the machine concern it.
        # A real link ignores that, so that requests are heard every LISTEN_SECONDS.
        self.skip_quiet: Callable[[float], None] = lambda until: None

    def send(self, data: bytes) -> None:
        if self.log:
            self.log(f"> {data!r}")
        try:
            self._port.write(data)
        except OSError as error:
            raise self._lost(error) from error

    def listen(self) -> None:
        """Wait a moment for bytes. This is the only place where real time passes."""
        before = len(self._unread)
        try:
            self._unread += self._port.read(1)
            while len(self._unread) < _MOST_UNREAD and (waiting := self._port.in_waiting):
                self._unread += self._port.read(waiting)
        except OSError as error:
            raise self._lost(error) from error
        if self.log and len(self._unread) > before:
            self.log(f"< {self._unread[before:]!r}")

    def wait_until(self, time: float) -> Generator[None, None, None]:
        """Yield until this time, and leave whatever arrives meanwhile unread."""
        while self.now() < time:
            yield

    def error(self, text: str) -> MachineError:
        """Return a failure of the machine that names its port."""
        return MachineError(f"{self.name}: {text}")

    def peek(self) -> bytes:
        """Return what has arrived, and leave it to be taken."""
        return self._unread

    def take(self) -> bytes:
        data, self._unread = self._unread, b""
        return data

    def hang_up_on_close(self, hanging_up: bool) -> None:
        """Choose whether closing the port drops DTR, after which opening it resets an Arduino."""
        descriptor = getattr(self._port, "fd", None)  # Only a POSIX device has one.
        if sys.platform == "win32" or descriptor is None:
            return
        import termios

        with suppress(termios.error):
            iflag, oflag, cflag, *others = termios.tcgetattr(descriptor)
            cflag = cflag | termios.HUPCL if hanging_up else cflag & ~termios.HUPCL
            termios.tcsetattr(descriptor, termios.TCSANOW, [iflag, oflag, cflag, *others])

    def restart_esp32(self) -> Generator[None, None, bool]:
        """Have an ESP32 start its program. Return False if this port has no DTR and RTS.

        RTS alone resets it, and DTR alone as the reset ends keeps it in its bootloader. So the
        reset ends with both released, and they come back one at a time, DTR first.
        """
        for line, asserted in _ESP32_RESTART:
            if not self._set_line(line, asserted):
                return False
            yield from self.wait_until(self.now() + _LINE_SECONDS)
        return True

    def close(self) -> None:
        # Windows may release DTR first, which resets an ESP32, even into its bootloader.
        if sys.platform == "win32":
            self._set_line("rts", False)
        with suppress(OSError):
            self._port.close()

    def _set_line(self, line: str, asserted: bool) -> bool:
        port: Any = self._port
        if "://" in self.name or not hasattr(port, line):
            return False
        try:
            setattr(port, line, asserted)
            port.dtr = port.dtr  # Windows' driver for native USB passes RTS on only with DTR.
        except OSError:  # as on a pseudo-terminal
            return False
        return True

    def _lost(self, error: OSError) -> MachineError:
        if self.log:
            self.log(f"lost: {error!a}")
        return self.error("the link was lost. Check the USB cable and the power.")


def open_link(name: str, baud: int) -> Link:
    """Open a port with DTR and RTS both asserted, which leaves an ESP32 running."""
    import serial

    try:
        port = serial.serial_for_url(
            name, baudrate=baud, timeout=LISTEN_SECONDS, write_timeout=2, exclusive=True
        )
    except ValueError as error:
        raise BadInput(f"{name}: this is not a port ({error}). {_ports_here()}") from error
    except Exception as error:  # pyserial also lets termios.error out, which is no OSError
        raise MachineError(f"{name}: {_likely_cause(error)}") from error
    return Link(port, name, WallClock())


def _likely_cause(error: Exception) -> str:
    # On Windows pyserial keeps the cause only in its message.
    code, text = getattr(error, "errno", None), str(error)
    if "Cannot configure port" in text and text.rstrip().endswith(", 31)"):
        return CH340_FAULT
    if text.rstrip().endswith(", 121)"):
        return (
            "the port doesn't respond, as a Bluetooth port doesn't when nothing is paired. "
            "`hanoi-arm ports --find` finds the machine's own."
        )
    denied = code == errno.EACCES or "PermissionError" in text
    if code == errno.ENOENT or "FileNotFoundError" in text:
        return f"there is no such port. Check the cable and the port's name. {_ports_here()}"
    if text.rstrip().endswith(", 31)"):
        return "Windows says that the device isn't working. Plug its cable in again."
    if code in (errno.EBUSY, errno.EAGAIN) or (denied and sys.platform == "win32"):
        return (
            "the port is busy. Close the program that has it open, "
            "such as the Arduino IDE's serial monitor or another hanoi-arm."
        )
    if denied:
        return NOT_ALLOWED
    return f"this can't be opened as a serial port ({text}). {_ports_here()}"


def _ports_here() -> str:
    from serial.tools.list_ports import comports

    names = sorted(port.device for port in comports())
    return f"Ports here: {', '.join(names)}." if names else "No serial port is plugged in."
