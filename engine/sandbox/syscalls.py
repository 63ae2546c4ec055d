"""The seccomp allow-list. A call that is not listed here fails with EPERM."""

import errno
import tempfile
from collections.abc import Iterator
from functools import cache

from engine.sandbox.launcher import OWN_PID

# Names that an architecture lacks are skipped.
ALWAYS = """
    read readv pread64 preadv write writev pwrite64 pwritev lseek close close_range
    dup dup2 dup3 pipe pipe2 eventfd eventfd2 ftruncate fsync fdatasync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    brk munmap mremap mprotect madvise membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack restart_syscall alarm getitimer setitimer pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid gettid getppid getuid geteuid getgid getegid getgroups getresuid getresgid
    getrlimit getrandom getcpu uname sysinfo sched_yield sched_getaffinity
    sched_getparam sched_getscheduler
    arch_prctl set_tid_address set_robust_list rseq execve exit exit_group
"""
# Runtimes fall back to an older call only when the newer one seems not to exist.
MISSING = """
    clone3 openat2 epoll_pwait2 io_uring_setup copy_file_range sendfile fallocate memfd_create
    pkey_alloc futex_waitv preadv2 pwritev2
"""

CLONE_THREAD, CLONE_FILES, CLONE_NAMESPACES = 0x10000, 0x400, 0x7E020000
MAP_SHARED, MAP_GROWSDOWN, MAP_HUGETLB = 0x1, 0x100, 0x40000
O_ACCMODE, O_TRUNC = 0o3, 0o1000
FUTEX_PRIVATE, FUTEX_COMMAND, FUTEX_WAITS = 0x80, 0x7F, (0, 9)
FCNTL = (0, 1, 2, 3, 4, 1030)  # Duplicate and get or set flags: no locks, owners or pipe sizes.
IOCTL = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # Is it a terminal; blocking; cloexec.
PRCTL = (15, 16)  # A thread's name.
# Never SIGKILL or SIGTERM: a bot that dies of those was stopped from outside, and is replayed.
OWN_SIGNALS = (0, 2, 4, 6, 7, 8, 10, 11, 12, 13, 14, 23, 27, 32, 33)

ALL = (1 << 64) - 1
Condition = tuple[int, int, int]  # Argument number, mask, the value that it must have.


def _conditional(shares_files: bool) -> Iterator[tuple[str, list[Condition]]]:
    thread = CLONE_THREAD | CLONE_FILES
    yield "clone", [(0, thread | CLONE_NAMESPACES, thread)]
    # These kinds of memory escape RLIMIT_DATA.
    yield "mmap", [(3, MAP_SHARED | MAP_GROWSDOWN | MAP_HUGETLB, 0)]
    yield "prlimit64", [(0, ALL, 0), (2, ALL, 0)]
    # Before Linux 6.2, Landlock lets a read-only open truncate.
    for name, flags in (("open", 1), ("openat", 2)):
        yield name, [(flags, O_TRUNC, 0)]
        yield from ((name, [(flags, O_ACCMODE, mode)]) for mode in (1, 2))
    yield from (("fcntl", [(1, ALL, command)]) for command in FCNTL)
    yield from (("ioctl", [(1, ALL, request)]) for request in IOCTL)
    yield from (("prctl", [(0, ALL, option)]) for option in PRCTL)
    for signal in OWN_SIGNALS:
        yield "kill", [(0, ALL, OWN_PID), (1, ALL, signal)]
        yield "tgkill", [(0, ALL, OWN_PID), (2, ALL, signal)]
    if shares_files:
        # Two bots could wake each other through a page of a library that both have mapped.
        yield "futex", [(1, FUTEX_PRIVATE, FUTEX_PRIVATE)]
        yield from (("futex", [(1, FUTEX_COMMAND, wait)]) for wait in FUTEX_WAITS)
    else:
        yield "futex", []


@cache
def program(shares_files: bool) -> bytes:
    """The filter as BPF for this machine, with `OWN_PID` standing for the bot's id."""
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))
    rules.set_attr(pyseccomp.Attr.ACT_BADARCH, pyseccomp.KILL_PROCESS)

    def add(action: int, name: str, conditions: list[Condition]) -> None:
        number = pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name)
        if number >= 0:
            tests = [pyseccomp.Arg(n, pyseccomp.MASKED_EQ, *test) for n, *test in conditions]
            rules.add_rule(action, number, *tests)

    for name in ALWAYS.split():
        add(pyseccomp.ALLOW, name, [])
    for name, conditions in _conditional(shares_files):
        add(pyseccomp.ALLOW, name, conditions)
    for name in MISSING.split():
        add(pyseccomp.ERRNO(errno.ENOSYS), name, [])
    with tempfile.TemporaryFile() as exported:
        rules.export_bpf(exported)
        exported.seek(0)
        return exported.read()
