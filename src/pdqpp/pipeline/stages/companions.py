"""The jobs that every companion study has. Its cells go through all the other stages."""

import importlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pdqpp.evaluation.outcome import Effectiveness, Untuned
from pdqpp.formats.predictions import Predictions
from pdqpp.formats.tidy import read_frame
from pdqpp.pipeline.job import StudyJob
from pdqpp.pipeline.records import Record
from pdqpp.pipeline.stages.gathering import Tabulating
from pdqpp.reporting import exhibits
from pdqpp.reporting.section import Findings, describe_section
from pdqpp.storage import write_json

if TYPE_CHECKING:
    from pdqpp.pipeline.cells import Cell


class UntunedFiles(Record):
    effectiveness: Path
    predictions: dict[str, Path]

    @classmethod
    def of(cls, cell: "Cell") -> "UntunedFiles":
        return cls(effectiveness=cell.effectiveness.path, predictions=cell.predictions)

    def load(self) -> Untuned:
        predictions = {name: Predictions.load(path) for name, path in self.predictions.items()}
        return Untuned(Effectiveness.load(self.effectiveness).values, predictions)


class Gather(Tabulating):
    """A companion's numbers. `where` holds its name."""

    rule, makes = "gather", ("data/{name}.csv",)
    setup: Any  # a dataclass of the study's own: what its numbers and its section need to know


class RenderSection(StudyJob):
    rule, makes = "render", ("work/_{name}.json",)  # no collection starts with an underscore
    setup: Any
    data: list[Path]

    def more_outputs(self) -> list[str]:
        return exhibits.file_names(section_exhibits(self.where["name"]))

    def run(self) -> None:
        name = self.where["name"]
        findings = Findings(self.setup, {path.stem: read_frame(path) for path in self.data})
        made = exhibits.save(section_exhibits(name), findings, self.site.results)
        text = importlib.import_module(f"pdqpp.studies.{name}.section")
        write_json(self.path, describe_section(name, text.TITLE, text.notes(findings), made))


def section_exhibits(name: str) -> list[exhibits.Exhibit]:
    return exhibits.declared_in(f"pdqpp.studies.{name}.section", f"pdqpp.studies.{name}.figure")
