"""What a job is: a record of all that decides its files, and the code that makes them.

A job's *key* is a digest of its fields: its settings, its code, and the contents of what it reads.
A field that holds another job, a file of the study or a user's file is thereby an edge of the DAG
and part of the key. Neither is written down anywhere else.
"""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from filelock import FileLock

from pdqpp.digests import UserFile, code_digest, content_digest, digest, slug
from pdqpp.errors import InputError
from pdqpp.pipeline.records import Record, children, members
from pdqpp.storage import files_under, read_json, write_json, write_text

CELL = "work/{collection}/{retriever}"  # one retriever on one collection


class _ChangedFileError(InputError):
    pass


class Site(Record):
    """Where and on what a study runs."""

    results: Path
    cache: Path
    code: str  # the digest of all of pdqpp and its libraries
    device: str | None = None
    batch_tokens: int | None = None

    @property
    def state(self) -> Path:
        """The workflow's own notes on what it has made."""
        return self.results / ".state"

    def content(self, path: Path) -> str:
        return content_digest(path, self.cache / "digests")

    def user_file(self, path: Path | str) -> UserFile:
        return UserFile.of(path, self.cache / "digests")


class Resources(Record):
    """What a long job asks for. These are generous guesses, which a retry multiplies."""

    threads: int = 1
    mem_mb: int = 4000
    minutes: int = 30
    gpu: str = ""  # the library that would use one: torch or faiss
    gpu_minutes: int = 120


class Job(Record):
    rule: ClassVar[str]
    site: Site = field(compare=False, repr=False)

    def run(self) -> None:
        raise NotImplementedError

    def make(self) -> None:
        """Run, and record that the files are those of this key."""
        raise NotImplementedError

    def is_done(self) -> bool:
        """Ask only when the jobs that it reads are settled, since their contents are in the key."""
        raise NotImplementedError

    def place(self) -> dict[str, str]:
        """The values of its rule's wildcards."""
        raise NotImplementedError

    def parts(self) -> Sequence["CachedJob"]:
        """Jobs that must run first, though no field holds them, such as one for each shard."""
        return []

    def resources(self) -> Resources:
        return Resources()

    def runs_users_code(self) -> bool:
        """Nothing can tell what such code reads, so the job is repeated in every run."""
        return False

    def check_prerequisites(self) -> None:
        """Raise what can be foreseen, before any job of the study starts."""

    @cached_property
    def id(self) -> str:
        return job_id(self.rule, self.place())

    @cached_property
    def held(self) -> list[Any]:
        """All in its fields, down to the jobs and files that it reads."""
        return list(_held_by(self))

    def _digest(self, *more: str) -> str:
        return digest(type(self).__name__, self._contents(members(self, decisive_only=True)), *more)

    def _contents(self, value: Any) -> Any:
        if isinstance(value, CachedJob):
            return value.content()
        if isinstance(value, UserFile):
            # A file's suffix helps to choose its reader. Its name and place decide nothing.
            suffix = Path(value.path.name.lower().removesuffix(".gz")).suffix
            return [value.content, "" if value.path.is_dir() else suffix]
        if isinstance(value, Path):
            return self.site.content(value)
        if isinstance(value, dict):
            value = list(value.items())  # whose order counts
        if isinstance(value, list | tuple):
            return list(map(self._contents, value))
        held = members(value, decisive_only=True)
        return value if held is None else [type(value).__name__, self._contents(held)]

    def _require_unchanged_files(self) -> None:
        for file in self.held:
            if isinstance(file, UserFile) and self.site.content(file.path) != file.content:
                raise _ChangedFileError(f"{file.path} changed while the study ran. Run it again")


class StudyJob(Job):
    """A quick job with its files in the results folder. Any change to pdqpp runs it again."""

    makes: ClassVar[Sequence[str]]  # paths in the results folder, with the wildcards of `where`
    where: dict[str, str] = field(default_factory=dict)

    def place(self) -> dict[str, str]:
        return self.where

    def more_outputs(self) -> Sequence[str]:
        """Those that depend on the config."""
        return []

    @cached_property
    def outputs(self) -> list[Path]:
        names = [*(name.format(**self.where) for name in self.makes), *self.more_outputs()]
        return [self.site.results / name for name in dict.fromkeys(names)]

    @property
    def path(self) -> Path:
        return self.outputs[0]

    @property
    def receipt(self) -> Path:
        return self.site.state / f"{self.id}.receipt"

    def make(self) -> None:
        self._require_unchanged_files()
        key = self._digest(self.site.code)
        self.run()
        self._require_unchanged_files()
        write_text(self.receipt, self._proof(key))

    def is_done(self) -> bool:
        if not all(path.exists() for path in (self.receipt, *self.outputs)):
            return False
        return self.receipt.read_text() == self._proof(self._digest(self.site.code))

    def _proof(self, key: str) -> str:
        return digest(key, list(map(self.site.content, self.outputs)))


class CachedJob(Job):
    """A long job whose files lie in the cache under its key, where every study finds them.

    Snakemake removes a job's outputs before it starts, also those that another study has just
    made. So it is told only of an empty ticket, and the job takes a lock on the real files.
    """

    shelf: ClassVar[str]  # the folder of the cache
    file: ClassVar[str]
    modules: ClassVar[Sequence[str]] = ()  # its code, if that is not all that its module imports
    is_temporary: ClassVar[bool] = False  # kept only until the job that it is a part of is done
    code: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if not self.code:
            records = [one for one in self.held if members(one) and not isinstance(one, Job)]
            own = {kind.__module__ for one in (self, *records) for kind in type(one).__mro__}
            object.__setattr__(self, "code", code_digest(*self.modules or sorted(own)))

    @property
    def label(self) -> str:
        """What it works on, for people."""
        return next((one.label for one in self.held if isinstance(one, CachedJob)), self.shelf)

    def place(self) -> dict[str, str]:
        return {"name": f"{slug(self.label)}-{digest(repr(self))}"}

    @cached_property
    def key(self) -> str:
        return self._digest()

    def content(self) -> str:
        """What stands for its files in the keys of later jobs."""
        return self.key

    @property
    def folder(self) -> Path:
        return self.site.cache / self.shelf / self.key

    @property
    def path(self) -> Path:
        return self.folder / self.file

    @property
    def ticket(self) -> Path:
        return self.site.state / f"{self.id}.ticket"

    def make(self) -> None:
        with self._lock():
            if not self.is_done():
                self._fill()
        for part in self.parts():
            if part.is_temporary:
                with part._lock():
                    shutil.rmtree(part.folder, ignore_errors=True)
        write_text(self.ticket, "")

    def is_done(self) -> bool:
        try:
            sizes = read_json(self.folder / ".entry.json")["sizes"]
            return all((self.folder / name).stat().st_size == size for name, size in sizes.items())
        except (FileNotFoundError, ValueError):
            return False

    def _fill(self) -> None:
        self._require_unchanged_files()
        if (self.folder / ".entry.json").exists():  # it was whole once, and has lost something
            shutil.rmtree(self.folder)
        self.folder.mkdir(exist_ok=True)
        for draft in self.folder.glob(".*"):  # of a killed job
            draft.unlink()
        self.run()
        try:
            self._require_unchanged_files()
        except _ChangedFileError:  # what it made may be of either version
            shutil.rmtree(self.folder)
            raise
        sizes = {
            str(f.relative_to(self.folder)): f.stat().st_size for f in files_under(self.folder)
        }
        write_json(self.folder / ".entry.json", {"of": self.label, "sizes": sizes})

    def _lock(self) -> FileLock:
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder.with_suffix(".lock"))


class Reading(CachedJob):
    """A job that later ones know by what it made. Reading the same texts again redoes nothing."""

    def content(self) -> str:
        return self.site.content(self.path)


def job_id(rule: str, place: dict[str, str]) -> str:
    order = ("collection", "retriever", "predictor", "name")
    return "/".join([rule, *(place[wildcard] for wildcard in order if wildcard in place)])


def _held_by(value: Any) -> Iterator[Any]:
    for child in children(value):
        yield child
        if not isinstance(child, Job | UserFile):
            yield from _held_by(child)
