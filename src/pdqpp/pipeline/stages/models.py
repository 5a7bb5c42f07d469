"""Finding models, on disk or on the hub."""

from dataclasses import asdict, field
from functools import cached_property
from pathlib import Path

from pdqpp.digests import UserFile, digest
from pdqpp.errors import InputError
from pdqpp.pipeline import migration
from pdqpp.pipeline.job import Reading, Site, StudyJob
from pdqpp.pipeline.records import Record
from pdqpp.retrieval.models import ModelFiles, fetch_model, local_folder, may_want_cosine
from pdqpp.storage import read_json, write_json


class LocalModel(Record):
    name: str = field(compare=False)
    folder: UserFile

    def content(self) -> str:
        return self.folder.content

    def named(self) -> str:
        """A digest of how the config names it."""
        return self.content()

    def files(self) -> ModelFiles:
        return ModelFiles(self.name, "", str(self.folder.path))


class DownloadModel(Reading):
    """A model stays at the revision that the cache first saw, whatever code asks for it."""

    rule, shelf, file = "download_model", "models", "model.json"
    name: str
    revision: str | None

    @property
    def label(self) -> str:
        return Path(self.name).name

    @cached_property
    def key(self) -> str:
        return self.named()

    def content(self) -> str:
        return digest(self.name, self.files().revision)

    def named(self) -> str:
        return digest(self.name, self.revision)

    def files(self) -> ModelFiles:
        return ModelFiles(**read_json(self.path))

    def run(self) -> None:
        earlier = migration.pinned_model(self.site.cache, self.name, self.revision)
        if earlier.exists():
            write_json(self.path, read_json(earlier))
        else:
            write_json(self.path, asdict(fetch_model(self.name, self.revision)))


Model = LocalModel | DownloadModel


def model_named(site: Site, name: str, revision: str | None = None) -> Model:
    if not (folder := local_folder(name)):
        return DownloadModel(site=site, name=name, revision=revision)
    if revision:
        raise InputError(f"a revision means nothing to the model in the folder {name}")
    return LocalModel(name=name, folder=site.user_file(folder))


class CheckModel(StudyJob):
    """For a retriever that leaves `normalize` unsaid."""

    rule, makes = "check_model", ("work/_models/{name}.json",)
    retriever: str
    model: Model

    def run(self) -> None:
        if may_want_cosine(self.model.files()):
            raise InputError(
                f"retriever {self.retriever!r}: {self.model.name} neither normalises its "
                "vectors nor asks for inner products. Give it `normalize: true` if the model is "
                "meant for cosine, as most such models are, or else `normalize: false`"
            )
        write_json(self.path, {"similarity": "inner product"})
