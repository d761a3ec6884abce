"""Whether this machine can confine a submission."""

import sys
from functools import cache

LINUX_ONLY = (
    "Confinement needs Linux. Grade on a Linux machine, in WSL 2 on Windows, or in a Linux "
    "virtual machine or container on macOS."
)
NO_LANDLOCK = (
    "This kernel does not offer Landlock. Use Linux 5.13 or newer with `landlock` in its `lsm=` "
    "boot parameter, as Ubuntu 22.04 and Debian 12 have; a container must allow the `landlock_*` "
    "system calls."
)
NO_SECCOMP = "This machine does not offer seccomp filters. Use a stock kernel on x86-64 or ARM64."


def obstacle() -> str | None:
    """None if confinement works here. Otherwise why not, and how to get it."""
    if sys.platform != "linux":
        return LINUX_ONLY
    if not landlock_version():
        return NO_LANDLOCK
    return None if has_seccomp() else NO_SECCOMP


@cache
def landlock_version() -> int:
    import landlockpy

    try:
        return landlockpy.abi_version()
    except OSError:
        return 0


@cache
def has_seccomp() -> bool:
    import seccompy

    try:
        return seccompy.action_supported(seccompy.Action.USER_NOTIF)
    except OSError:
        return False
