"""Turns any text into an identifier that is safe in OpenCL C."""

import functools
import re
import unicodedata

# Keywords, macros without an underscore, and what generated code itself names.
_RESERVED = frozenset(
    """
    asm auto bool break case char complex const constant continue default defined do double else
    enum extern false float for generic global goto half if imaginary inline int kernel linux local
    long pipe private quad register restrict return short signed sizeof static struct switch true
    typedef typeof uchar uint ulong uniform union unix unsigned ushort void volatile while
    read_only read_write write_only vec_step kernel_exec printf
    INFINITY MAXFLOAT NAN NULL
    c env objective crossover mutate repair mother father
    abs acos acosh all any asin asinh atan atan2 atanh cbrt ceil clamp copysign cos cosh erf erfc
    exp exp2 expm1 fabs floor fma fmax fmin fmod hypot isfinite isinf isnan lgamma log log10 log1p
    log2 max min popcount pow rint select sin sinh sqrt tan tanh tgamma trunc
    """.split()  # noqa: SIM905
)
# Vector and other types, built-in families, and macros, which are in capitals with underscores.
_RISKY = re.compile(
    r"(u?(char|short|int|long)|bool|half|float|double)\d+|.*_t|(as|convert)_.*|[A-Z0-9]+_\w*"
)
_PREFIXES = re.compile(r"\d|cld?_|py_", re.IGNORECASE)
_LONGEST = 48


def _spell(character: str) -> str:
    if character.isascii():
        return character if character.isalnum() else "_"
    if unicodedata.combining(character):
        return ""
    name = unicodedata.name(character, "").split()
    return name[-1].lower() if name[:1] == ["GREEK"] else f"u{ord(character):x}"


@functools.lru_cache(maxsize=1024)
def _nearest(wanted: str) -> tuple[str, str]:
    """Return a stem for numbered identifiers, and the first one to try."""
    stem = "".join(map(_spell, unicodedata.normalize("NFKD", wanted))).strip("_")[:_LONGEST]
    if not stem or _PREFIXES.match(stem):
        stem = "v" + stem
    return stem, stem + "_" if stem in _RESERVED or _RISKY.fullmatch(stem) else stem


class Names:
    """Hands out distinct identifiers that stay close to the names asked for."""

    def __init__(self) -> None:
        self._taken = set[str]()
        self._counts: dict[str, int] = {}

    def claim(self, wanted: str) -> str:
        stem, name = _nearest(wanted)
        while name in self._taken or name in _RESERVED:
            self._counts[stem] = self._counts.get(stem, 1) + 1
            name = f"{stem}_{self._counts[stem]}" + "_" * stem.isupper()
        self._taken.add(name)
        return name
