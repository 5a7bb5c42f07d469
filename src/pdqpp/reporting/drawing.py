"""What the figures share: their record, their style and how they are saved."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pdqpp.formats.tidy import write_frame
from pdqpp.storage import atomic

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

# Okabe and Ito's colours. Markers, dashes and hatches repeat what they say, for print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "text.parse_math": False,  # a $ in a name or a query is just a $
}


@dataclass(frozen=True)
class Drawing:
    figure: Figure
    numbers: pd.DataFrame

    def save(self, stem: Path) -> None:
        for suffix, metadata in ((".pdf", {"CreationDate": None}), (".png", None)):
            with atomic(stem.with_name(stem.name + suffix)) as draft:
                self.figure.savefig(draft, dpi=160, bbox_inches="tight", metadata=metadata)
        write_frame(stem.with_name(f"{stem.name}.csv"), self.numbers)


@contextmanager
def styled() -> Iterator[None]:
    """Draw and save within this."""
    import matplotlib

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def panels(
    rows: int, columns: int, size: tuple[float, float], **options: Any
) -> tuple[Figure, np.ndarray]:
    from matplotlib.figure import Figure

    figure = Figure((0.5 + size[0] * columns, 0.5 + size[1] * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def line_styles() -> Iterator[dict[str, Any]]:
    for colour, marker, dashes in zip(
        cycle(COLOURS), cycle("os^Dvx"), cycle(["-", "--", "-.", ":"])
    ):
        yield {"color": colour, "marker": marker, "linestyle": dashes, "markersize": 3.5}


def shared_legend(figure: Figure) -> None:
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if entries:
        figure.legend(
            entries.values(), entries, loc="outside lower center", ncols=min(len(entries), 5)
        )
