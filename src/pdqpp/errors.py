"""The one error that users are meant to see."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path


class InputError(ValueError):
    """Bad input. The message names the cause and the place, and is shown without a traceback."""


def unknown(kind: str, name: object, choices: Iterable[str], where: str = "") -> InputError:
    """An error for a name that is not among `choices`, suggesting the nearest one."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    near = get_close_matches(str(name).lower(), by_lower_case, n=1)
    hint = f" Did you mean {by_lower_case[near[0]]!r}?" if near else ""
    listed = ", ".join(by_lower_case.values()) or "none"
    place = f" in {where}" if where else ""
    return InputError(f"unknown {kind} {name!r}{place}.{hint} Choose from: {listed}")


def at_line(path: Path, line: int, cause: str) -> InputError:
    return InputError(f"{path}, line {line}: {cause}")


def first_line(error: BaseException) -> str:
    """What another library's exception says, short enough to quote."""
    return (str(error).strip() or type(error).__name__).splitlines()[0][:300]


@contextmanager
def within(place: str) -> Iterator[None]:
    """Say where bad input was met, such as "collection 'notes'"."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def describe(error: InputError | OSError) -> str:
    if not isinstance(error, OSError) or error.errno is None:
        return str(error)
    cause = f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror)
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"the disk is full ({cause}). Make room or move `cache`; finished work is kept"
    return cause
