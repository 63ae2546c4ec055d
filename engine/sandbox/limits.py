"""What one bot process may use, and the rlimits that hold a confined bot to it."""

from dataclasses import dataclass

from engine.problems import Problem

MB = 1 << 20

# Node.js 24 and later reserve 512 MB for the main thread and for each worker, which RLIMIT_DATA
# counts though it is hardly used. This leaves room for four workers.
NODE_RESERVE = 5 * 512 * MB
# What Node.js needs besides the heap of long-lived objects: its code, and the young generation.
NODE_OVERHEAD = 128 * MB


@dataclass(frozen=True)
class Limits:
    move_ms: int = 1000
    """CPU time for a move, over all threads, counted from the previous reply."""
    start_ms: int = 10_000
    """CPU time until the bot says that it is ready."""
    wait_ms: int = 10_000
    """Wall-clock time that a reply may take on top of its CPU time."""
    memory: int = 512 * MB
    threads: int = 32
    scratch: int = 16 * MB
    """Bytes that a bot may write to files in one match."""
    scratch_files: int = 200
    line: int = 64 * 1024
    log: int = 32 * 1024
    holds_cpu_time: bool = True
    """False under a debugger: the bot is told its time for a move, and may take any."""


def rlimits(limits: Limits, runtime: str) -> dict[str, int]:
    """Each limit by its name in `resource`. The watcher holds the memory that is really used."""
    return {
        "RLIMIT_DATA": limits.memory + (NODE_RESERVE if runtime == "node" else 0),
        "RLIMIT_AS": 64 << 30,  # Runtimes reserve much; this bounds their page tables.
        "RLIMIT_STACK": 8 * MB,
        "RLIMIT_FSIZE": limits.scratch,
        "RLIMIT_NOFILE": 64,
        "RLIMIT_CORE": 0,
    }


def node_flags(limits: Limits) -> list[str]:
    """The flags that keep Node.js within the memory limit.

    Left alone, Node.js sizes its heap from the machine, and collects too late for our limit.
    """
    heap = max(16, (limits.memory - NODE_OVERHEAD) // MB)
    return [f"--max-old-space-size={heap}", "--max-semi-space-size=16"]


def low_ulimit(limits: Limits, runtime: str) -> Problem | None:
    """Name the first hard limit of this process that is below what a bot must be given."""
    import resource

    flags = {"DATA": "-d", "AS": "-v", "STACK": "-s", "FSIZE": "-f", "NOFILE": "-n", "CORE": "-c"}
    for name, needed in rlimits(limits, runtime).items():
        hard = resource.getrlimit(getattr(resource, name))[1]
        if hard != resource.RLIM_INFINITY and hard < needed:
            short = name.removeprefix("RLIMIT_")
            sizes = [str(n) if short == "NOFILE" else _in_units(n) for n in (hard, needed)]
            return Problem("low_ulimit", {"flag": flags[short], "has": sizes[0], "needs": sizes[1]})
    return None


def _in_units(size: int) -> str:
    return f"{size / 2**30:.3g} GB" if size >= 2**30 else f"{size / MB:.3g} MB"
