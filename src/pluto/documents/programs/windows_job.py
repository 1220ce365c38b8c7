"""A Windows job object, which does there what a process group and `setrlimit` do elsewhere."""

import ctypes
import sys
from collections.abc import Callable
from ctypes import c_int64, c_size_t, c_uint32, c_uint64, c_void_p

EXTENDED_LIMIT_INFORMATION = 9
PROCESS_MEMORY, DIE_ON_UNHANDLED_EXCEPTION, KILL_ON_JOB_CLOSE = 0x100, 0x400, 0x2000
SET_QUOTA, TERMINATE = 0x100, 0x1  # the access to a process that a job needs


class JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (
        ("user_times", c_int64 * 2),
        ("flags", c_uint32),
        ("working_set", c_size_t * 2),
        ("active_processes", c_uint32),
        ("affinity", c_size_t),
        ("classes", c_uint32 * 2),
        ("io_counters", c_uint64 * 6),
        ("process_memory", c_size_t),
        ("job_and_peak_memory", c_size_t * 3),
    )


def confine(pid: int, memory_bytes: int) -> Callable[[], None]:
    """Limit the memory of a process and of all that it starts, and give a function that ends them.

    They also end when this process does, however it ends.
    """
    if sys.platform != "win32":
        raise NotImplementedError
    kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = c_void_p
    job = c_void_p(kernel.CreateJobObjectW(None, None))
    process = c_void_p(kernel.OpenProcess(SET_QUOTA | TERMINATE, False, pid))
    flags = PROCESS_MEMORY | DIE_ON_UNHANDLED_EXCEPTION | KILL_ON_JOB_CLOSE
    limits = JobLimits(flags=flags, process_memory=memory_bytes)
    confined = kernel.SetInformationJobObject(
        job, EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
    ) and kernel.AssignProcessToJobObject(job, process)
    error, unclosed = ctypes.get_last_error(), [job]
    kernel.CloseHandle(process)

    def end() -> None:
        if unclosed:
            kernel.TerminateJobObject(handle := unclosed.pop(), 1)
            kernel.CloseHandle(handle)

    if not confined:
        end()
        raise ctypes.WinError(error)
    return end
