"""Confines its own process, then becomes the bot. Run as a script, once for each seat.

Start-up dominates the cost of a match, so the runner prepares the Landlock rules and the seccomp
program, this file imports next to nothing, and a Python bot runs in this same interpreter.
"""

import ctypes
import gc
import os
import resource
import sys

PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
SIGKILL, SECCOMP_MODE_FILTER, CAPABILITY_VERSION_3 = 9, 2, 0x20080522
LANDLOCK_RESTRICT_SELF = 446
# Stands for the bot's own id in the seccomp program, which is compiled before there is a bot.
OWN_PID = 0x7F65A5C3
CONFINED = b"confined"


def confine(parent: int, ruleset: int, program: bytes, rlimits: dict[str, int]) -> None:
    libc = ctypes.CDLL(None, use_errno=True)

    def call(name: str, *args: object) -> None:
        words = [ctypes.c_ulong(arg) if isinstance(arg, int) else arg for arg in args]
        if getattr(libc, name)(*words) != 0:
            raise OSError(ctypes.get_errno(), f"{name}({args[0]!r}) failed")

    # First, because Python 3.14 imports a module to lay it out, and a binary may not read Python's.
    class Filter(ctypes.Structure):
        _fields_ = [("length", ctypes.c_ushort), ("program", ctypes.c_char_p)]

    marker, pid = (number.to_bytes(4, sys.byteorder) for number in (OWN_PID, os.getpid()))
    loaded = Filter(len(program) // 8, program.replace(marker, pid))

    call("prctl", PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0)
    if os.getppid() != parent:
        raise OSError("the runner has gone")
    for name, size in rlimits.items():
        resource.setrlimit(getattr(resource, name), (size, size))
    call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    call("capset", (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)())
    call("syscall", LANDLOCK_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
    call("prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.byref(loaded), 0, 0)


def run_script(arguments: list[str]) -> None:
    """Do what `python script.py` does."""
    import site

    site.setquit()
    gc.freeze()  # The bot's collections need not visit what the interpreter has made so far.
    script = os.path.abspath(arguments[0])  # noqa: PTH100
    sys.argv = arguments
    sys.path.insert(0, os.path.dirname(script))  # noqa: PTH120
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = script
    try:
        with open(script, "rb") as source:  # noqa: PTH123
            code = compile(source.read(), arguments[0], "exec")
        exec(code, vars(main))
    except Exception as error:
        # The author should see their own frames alone.
        frames = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        sys.exit(1)


def main() -> None:
    report, parent, ruleset = map(int, sys.argv[1:4])
    sizes, program, folder, mode, *command = sys.argv[4:]
    rlimits = {name: int(size) for name, size in (pair.split("=") for pair in sizes.split(","))}
    confine(parent, ruleset, bytes.fromhex(program), rlimits)
    os.chdir(folder)  # Only now, so that no library can have been loaded from among its files.
    # Whatever fails before this line is our fault. The bot never holds this descriptor.
    os.write(report, CONFINED)
    os.close(report)
    if mode == "script":
        run_script(command)
        return
    try:
        os.execv(command[0], command)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")


if __name__ == "__main__":
    main()
