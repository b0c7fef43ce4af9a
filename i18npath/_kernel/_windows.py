"""The time of a file's last change on Windows, where `st_ctime` is the time of its creation."""

import ctypes
import os
import sys

assert sys.platform == "win32"

import msvcrt  # noqa: E402
from ctypes.wintypes import DWORD, HANDLE, LARGE_INTEGER, LPCWSTR, LPVOID  # noqa: E402

_FILE_BASIC_INFO = 0
_FILE_READ_ATTRIBUTES = 0x80
_SHARE_ALL = 7
_OPEN_EXISTING = 3
_OPEN_REPARSE_POINT = 0x0020_0000
_INVALID_HANDLE = HANDLE(-1).value
# Windows counts in units of 100 ns from 1601.
_UNIX_EPOCH = 116_444_736_000_000_000


class _BasicInfo(ctypes.Structure):
    _fields_ = (
        *((name, LARGE_INTEGER) for name in ("created", "accessed", "modified", "changed")),
        ("attributes", DWORD),
    )


_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
_create_file, _get_information = _kernel32.CreateFileW, _kernel32.GetFileInformationByHandleEx
_create_file.argtypes = (LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE)
_create_file.restype = HANDLE
_get_information.argtypes = (HANDLE, ctypes.c_int, LPVOID, DWORD)


def change_time(descriptor: int) -> int | None:
    """Give it in nanoseconds since 1970, if the file system keeps it. NTFS does, and FAT not."""
    found, handle = _BasicInfo(), msvcrt.get_osfhandle(descriptor)
    _get_information(handle, _FILE_BASIC_INFO, ctypes.byref(found), ctypes.sizeof(found))
    return (found.changed - _UNIX_EPOCH) * 100 if found.changed else None


def open_for_attributes(path: bytes) -> int:
    """Opening a file for reading would wake a virus scanner, and be in other programs' way."""
    access = _FILE_READ_ATTRIBUTES, _SHARE_ALL
    handle = _create_file(
        os.fsdecode(path), *access, None, _OPEN_EXISTING, _OPEN_REPARSE_POINT, None
    )
    if handle == _INVALID_HANDLE:
        raise ctypes.WinError(ctypes.get_last_error())
    return msvcrt.open_osfhandle(handle, os.O_RDONLY)
