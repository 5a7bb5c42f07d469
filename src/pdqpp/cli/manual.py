"""The tables of docs/predictors.md. Run this module to print them."""

from pdqpp.predictors.declaration import DEPTHS, NEEDS, Parameter
from pdqpp.predictors.registry import built_in


def manual() -> str:
    known = sorted(built_in().values(), key=lambda one: (one.module, one.name.lower()))
    lines = ["| Name | What it is | Needs | Parameters | After |", "|---|---|---|---|---|"]
    for one in known:
        needs = ", ".join(need for need in one.needs if need != "rng")
        parameters = "; ".join(_shown(*item) for item in one.parameters.items())
        summary = one.summary.partition("\n")[0]
        lines.append(f"| {one.name} | {summary} | {needs} | {parameters} | {one.citation} |")
    lines += ["", "| Need | Meaning |", "|---|---|"]
    lines += [f"| {need} | {meaning} |" for need, meaning in NEEDS.items()]
    lines += ["", "## Released forms", ""]
    lines += ["`form: released` selects what the PDQPP authors' code computes, where it departs"]
    lines += ["from their text. Those forms made the published tables.", ""]
    lines += ["| Name | The released form |", "|---|---|"]
    lines += [f"| {one.name} | {one.forms['released'].summary} |" for one in known if one.forms]
    return "\n".join(lines)


def _shown(name: str, parameter: Parameter) -> str:
    grid = "" if parameter.grid == DEPTHS else f" [{', '.join(map(str, parameter.grid))}]"
    return f"{name} = {parameter.default}{grid}"


if __name__ == "__main__":
    print(manual())
