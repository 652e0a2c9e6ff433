"""Which system a binary runs on, read from the binary itself."""

import re
import struct
from dataclasses import dataclass

# The processor's number in an ELF header, and its name.
LINUX_CPUS = {62: "x86_64", 183: "aarch64"}
# The same for Mach-O, with pip's tag for the oldest macOS that Rust builds for.
MACOS_CPUS = {
    0x01000007: ("x86_64", "macosx_10_12_x86_64"),
    0x0100000C: ("aarch64", "macosx_11_0_arm64"),
}
ELF_64_LITTLE_ENDIAN = b"\x7fELF\x02\x01"
MACH_O_64 = b"\xcf\xfa\xed\xfe"
# Rust supports no glibc before 2.17, which is from 2012.
OLDEST_GLIBC = 17


@dataclass(frozen=True)
class System:
    os: str
    cpu: str
    wheel_tag: str
    glibc: str | None = None


def system_of(binary: bytes) -> System:
    if binary.startswith(MACH_O_64) and (known := MACOS_CPUS.get(number_at(binary, "<I", 4))):
        return System("macos", *known)
    # The binary names each version of glibc whose functions it calls.
    versions = [int(minor) for minor in re.findall(rb"\0GLIBC_2\.(\d+)", binary)]
    is_linux = binary.startswith(ELF_64_LITTLE_ENDIAN) and versions
    if is_linux and (cpu := LINUX_CPUS.get(number_at(binary, "<H", 18))):
        newest = max(OLDEST_GLIBC, *versions)
        return System("linux", cpu, f"manylinux_2_{newest}_{cpu}", f"2.{newest}")
    raise ValueError("the binary is not for macOS or for Linux with glibc, on x86-64 or ARM64")


def number_at(binary: bytes, layout: str, offset: int) -> int:
    return int(struct.unpack_from(layout, binary, offset)[0])
