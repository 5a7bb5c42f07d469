"""Tables as LaTeX and Markdown. Whatever a name holds, it stays text."""

import re
import textwrap
import unicodedata
from pathlib import Path

from tabulate import tabulate

from pdqpp.formats.tidy import write_frame
from pdqpp.reporting.table import BOLD_AND_UNDERLINED, Entry, Table
from pdqpp.storage import write_text

_LONGEST_FLOAT = 45  # rows; longer tables break across pages
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "−": "$-$",
    "–": "--",
    "×": r"$\times$",
    "†": r"\dag{}",
}
_GREEK = "αβγδεζηθικλμνξπρστυφχψω"


def write_table(folder: Path, name: str, table: Table) -> None:
    write_text(folder / f"{name}.tex", latex(table))
    write_text(folder / f"{name}.md", markdown(table))
    write_frame(folder / f"{name}.csv", table.numbers)


def latex(table: Table) -> str:
    """Needs the packages booktabs, graphicx and longtable."""
    columns = "".join("l" if at in table.text_columns else "r" for at in range(len(table.header)))
    head = [r"\toprule"]
    if table.groups:
        titles, rules, start = [], [], 1
        for title, width in table.groups:
            titles.append(rf"\multicolumn{{{width}}}{{c}}{{{latex_text(title)}}}")
            rules += [rf"\cmidrule(lr){{{start}-{start + width - 1}}}"] * bool(title)
            start += width
        head += [_latex_row(titles), "".join(rules)]
    head += [_latex_row(list(map(latex_text, table.header))), r"\midrule"]
    body = [_latex_row(list(map(_latex_entry, row))) for row in table.rows] + [r"\bottomrule"]
    caption = rf"\caption{{{latex_text(table.caption)}}}"
    if len(table.rows) > _LONGEST_FLOAT:
        opening = [r"{\scriptsize\setlength{\tabcolsep}{3pt}", rf"\begin{{longtable}}{{{columns}}}"]
        heads = [caption + r"\\", *head, r"\endfirsthead", *head, r"\endhead"]
        lines = [*opening, *heads, *body, r"\end{longtable}}"]
    else:
        shrink = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        opening = [r"\begin{table}", r"\centering", caption, shrink]
        tabular = [rf"\begin{{tabular}}{{{columns}}}", *head, *body, r"\end{tabular}}"]
        lines = [*opening, *tabular, r"\end{table}"]
    return "\n".join(lines) + "\n"


def latex_document(names: list[str]) -> str:
    """A document that shows the tables stored beside it under these names."""
    opening = [
        r"\documentclass{article}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\usepackage{booktabs,graphicx,longtable}",
        r"\begin{document}",
    ]
    tables = [rf"\input{{{name}.tex}}\clearpage" for name in names]
    return "\n".join([*opening, *tables, r"\end{document}", ""])


def latex_text(text: str) -> str:
    return "".join(map(_latex_character, " ".join(text.split())))


def markdown(table: Table) -> str:
    rows = [list(map(_markdown_entry, row)) for row in table.rows]
    header = list(map(_markdown_text, table.flat_header()))
    return f"{_markdown_text(table.caption)}\n\n{_grid(table, header, rows, 'pipe')}\n"


def plain(table: Table) -> str:
    """For a terminal."""
    rows = [[entry.text + entry.marks for entry in row] for row in table.rows]
    caption = textwrap.fill(table.caption.replace(f" {BOLD_AND_UNDERLINED}", ""), 80)
    return f"{_grid(table, table.flat_header(), rows, 'simple')}\n\n{caption}\n"


def _grid(table: Table, header: list[str], rows: list[list[str]], style: str) -> str:
    # Marks trail their numbers, so left alignment keeps the digits in line in a terminal.
    sides = [
        "left" if at in table.text_columns or style == "simple" else "right"
        for at in range(len(header))
    ]
    return tabulate(rows, header, style, disable_numparse=True, colalign=sides if rows else None)


def _latex_character(character: str) -> str:
    if character in _LATEX:
        return _LATEX[character]
    if character in _GREEK:
        return (
            "$\\" + unicodedata.name(character).split()[-1].lower().replace("lamda", "lambda") + "$"
        )
    base, *accents = list(unicodedata.normalize("NFD", character))
    if (
        " " <= character <= "~"
        or character in "ßøØæÆ"
        or (base.isascii() and accents and character <= "ÿ")
    ):
        return character
    return f"(U+{ord(character):04X})"  # pdflatex has no glyph for it


def _latex_entry(entry: Entry) -> str:
    text = re.sub(r"^-(?=\d)", "$-$", latex_text(entry.text))
    text = rf"\textbf{{{text}}}" if entry.bold else text
    text = rf"\underline{{{text}}}" if entry.underlined else text
    marks = entry.marks.replace("†", r"\dagger")
    return text + (rf"\rlap{{$^{{{marks}}}$}}" if marks else "")


def _latex_row(entries: list[str]) -> str:
    return " & ".join(entries) + r" \\"


def _markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", " ".join(text.split()))


def _markdown_entry(entry: Entry) -> str:
    text = _markdown_text(entry.text)
    text = f"**{text}**" if entry.bold else f"<u>{text}</u>" if entry.underlined else text
    return text + _markdown_text(entry.marks)
