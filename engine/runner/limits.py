"""What one bot process may use."""

from dataclasses import dataclass

MB = 1 << 20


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
