"""The failures that a front end expects. Any other exception is a bug."""

import errno

from engine.core.messages import Message, msg

_SYSTEM_REASONS = {
    errno.EACCES: msg("Permission denied"),
    errno.EPERM: msg("Operation not permitted"),
    errno.ENOENT: msg("No such file or directory"),
    errno.EEXIST: msg("File exists"),
    errno.EISDIR: msg("Is a directory"),
    errno.ENOTDIR: msg("Not a directory"),
    errno.ENOSPC: msg("No space left on device"),
    errno.EDQUOT: msg("Disk quota exceeded"),
    errno.EFBIG: msg("File too large"),
    errno.EROFS: msg("Read-only file system"),
    errno.ENAMETOOLONG: msg("File name too long"),
    errno.EBUSY: msg("Device or resource busy"),
    errno.EIO: msg("Input/output error"),
}


class StepglassError(ValueError):
    """Something the user can mend. The message says what is wrong, where, and what to do."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class Cancelled(Exception):
    """Raised inside a job once its result is no longer wanted."""


def system_reason(error: OSError) -> Message | str:
    """The C library gives its `strerror` in English, whatever the user's language."""
    return _SYSTEM_REASONS.get(error.errno or 0) or error.strerror or str(error)
