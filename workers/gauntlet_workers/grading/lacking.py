"""What a build did not find, and the package that has it."""

import re

# A shell, make, CMake, Meson, pkg-config, the compiler or the linker says so.
_SIGNS = re.compile(
    r"([\w.+-]++)'?: (?:command )?not found|make(?:\[\d++\])?: ([\w.+-]++): (?:No such file|Command not found)"
    r"|cannot find -l([\w.+-]++)|Cannot open module file .([\w]++)\.mod|Could NOT find (\w++)"
    r"|(?:Program|Dependency|library) [\"']([\w.+-]++)[\"'] not found"
    r"|Package '?([\w.+-]++)'?,? (?:was |required.*)?not found"
    r"|(?:Cannot open included file .|fatal error: )(mpif?|netcdf|fftw3|hdf5)\.|Could not detect (Ninja)"
    r"|(?i:preprocessor )(fypp) not found|requires (pkg-config)"
)
_PACKAGES = {
    r"mpi.*": "mpich libmpich-dev",
    r"caf.*": "libcoarrays-mpich-dev",
    r"netcdf.*|n[fc]-config": "libnetcdff-dev",
    r"nc(?:dump|gen)": "netcdf-bin",
    r"hdf5.*|h5p?fc": "libhdf5-dev",
    r"fftw.*": "libfftw3-dev",
    r"blas|lapack": "libblas-dev liblapack-dev",
    r"ninja": "ninja-build",
    r"pkg-?config|pkgconf": "pkg-config",
    r"ctest": "cmake",
    r"makedepend": "xutils-dev",
    r"make|cmake|meson|fypp|git|m4|patch|perl|g\+\+": "",
}
_OF_ANY_BUILD = re.compile(r"not found|cannot find -l|No such file")


def remedy(output: str, on_host: bool) -> str | None:
    """If the output of a failed build shows that a program or a library is missing. `on_host`: there is no image."""
    signs = list(_SIGNS.finditer("\n".join(line[:300] for line in output.splitlines())))[::-1]
    for name in (one[one.lastindex or 0].lower() for one in signs):
        package = next((own or name for names, own in _PACKAGES.items() if re.fullmatch(names, name)), None)
        if name == "fpm":
            return "The sandbox has fpm only on x86-64. Give --base-image with an image that has fpm."
        if package and on_host:
            return (
                f"Bubblewrap uses this host's own tools, and {name} is not among them. "
                f"Install it (on Debian, `apt install {package}`), or give --sandbox docker."
            )
    if sign := next((sign for sign in signs if _OF_ANY_BUILD.search(sign[0])), None):
        how = "Install it on this host" if on_host else "Give --base-image with an image that has it"
        return f"The sandbox lacks {sign[sign.lastindex or 0]}. {how}."
    return None
