"""What the Start menu runs, with pythonw.exe. There is no console, so whatever stops the studio is shown in a box."""

import ctypes
import io
import sys
from contextlib import redirect_stderr

ERROR_BOX = 0x10 | 0x10000  # MB_ICONERROR | MB_SETFOREGROUND
KEPT_CHARACTERS = 1500


class LastWords(io.TextIOBase):
    """Standard error, of which only the end is kept."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-KEPT_CHARACTERS:]
        return len(text)


def start() -> None:
    sys.argv[1:1] = ["studio"]
    with redirect_stderr(LastWords()) as said:
        try:
            from pluto.cli import main

            main()
        except SystemExit as end:
            if end.code:
                _show(said.text)
        except Exception as error:
            _show(f"インストーラーをもう一度実行してください。住所録はそのまま残ります。\n\n{error!r}")


def _show(cause: str) -> None:
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(
            None, f"Pluto を起動できませんでした。\n\n{cause}", "Pluto", ERROR_BOX
        )
    sys.exit(1)


if __name__ == "__main__":
    start()
