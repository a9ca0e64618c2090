"""Runs a command on a terminal, and prints its output with the control characters spelled out."""

import os
import pty
import sys

output = bytearray()


def keep(descriptor):
    data = os.read(descriptor, 4096)
    output.extend(data)
    return data


os.environ["TERM"] = "xterm"
shown = os.dup(1)
os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
pty.spawn(sys.argv[1:], keep)
os.write(shown, output.replace(b"\r\n", b"\n").replace(b"\r", b"<CR>").replace(b"\x1b", b"<ESC>"))
