"""What a study tunes, and which tables and figures it reports."""

from typing import Any

from pdqpp.plan.cells import Cell
from pdqpp.plan.predictors import canonical_names
from pdqpp.plan.study import Study
from pdqpp.reporting import catalogue


class Outline:
    def __init__(self, study: Study) -> None:
        self.study, self.config = study, study.config

    def tuning(self, cell: Cell) -> dict[str, Any]:
        """What the job that tunes a cell is to do. Without a grid, all settings found compete."""
        plans: dict[str, Any] = {name: {"grid": None, "sweeps": {}} for name in cell.predictors}
        for name in cell.predictors:
            if (one := self.study.predictors[name]).predictor and not self.study.release:
                grid, sweeps = one.tuning_grid(cell.retriever), one.swept(cell.retriever)
                plans[name] = {"grid": grid, "sweeps": sweeps}
        evaluation = self.config["evaluation"] | {"seed": self.config["seed"]}
        return {"predictors": plans, "tables": self._tables(), "evaluation": evaluation}

    def described(self) -> dict[str, Any]:
        """What tables, figures and the report need to know besides the numbers."""
        plans = [
            p
            for pair in self.study.pairs
            for p in self.tuning(self.study.cells[pair])["predictors"].values()
        ]
        return self.config["evaluation"] | {
            "name": self.config["name"],
            "collections": self.study.collections,
            "retrievers": self.study.retrievers,
            "labels": {name: one.label for name, one in self.study.predictors.items()},
            "tables": self._tables(),
            "metric": self.study.metric,
            "reproduction": self.config["report"]["reproduction"],
            "from_release": self.study.release is not None,
            "swept": list(dict.fromkeys(name for plan in plans for name in plan["sweeps"])),
            "decisions": self.study.decisions,
            "geometry": self.study.vector_cell() is not None,
        }

    def table_files(self) -> list[str]:
        names = catalogue.table_names(self.described())
        return [f"{self.study.results}/tables/{n}.{s}" for n in names for s in ("tex", "md", "csv")]

    def figure_files(self) -> list[str]:
        names = catalogue.figure_names(self.described())
        return [
            f"{self.study.results}/figures/{n}.{s}" for n in names for s in ("pdf", "png", "csv")
        ]

    def used_config(self) -> dict[str, Any]:
        """The config without the definitions that this study does not use, or its hardware."""
        collections = dict.fromkeys(
            name for name, _ in self.study.cells if name not in self.study.derived
        )
        unused = ("device", "batch_tokens")
        return {key: value for key, value in self.config.items() if key not in unused} | {
            "collections": {name: self.config["collections"][name] for name in collections},
            "retrievers": {name: self.config["retrievers"][name] for name in self.study.retrievers},
        }

    def _tables(self) -> dict[str, list[str]]:
        """The predictors that each table compares. Each has a significance test of its own."""
        report = self.config["report"]
        aside = canonical_names(report["side_only"], self.config, "report.side_only")
        tables = {}
        for table, names in report["side_tables"].items():
            members = canonical_names(names, self.config, "report.side_tables")
            if members and set(members) <= self.study.predictors.keys():
                tables[table] = members
        shown = {name for members in tables.values() for name in members}
        return {
            "main": [n for n in self.study.predictors if n not in aside or n not in shown]
        } | tables
