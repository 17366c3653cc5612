"""Outputs that are text: the library's real source, and small tables."""

import html
import inspect
import re
import textwrap
from collections.abc import Iterable, Mapping
from numbers import Rational
from typing import Any

import numpy as np


class Text:
    """Markdown in a notebook, and the same characters anywhere else."""

    def __init__(self, markdown: str) -> None:
        self.markdown = markdown

    def _repr_markdown_(self) -> str:
        return self.markdown

    def __repr__(self) -> str:
        return self.markdown


def show_source(*objects: Any, folded: str | None = None) -> Text:
    """The source of functions or classes, read from the installed files.

    If `folded` is given, the source is hidden under that heading until it is clicked.
    """
    code = "\n\n".join(textwrap.dedent(inspect.getsource(item)) for item in objects)
    fence = "```" + max(re.findall("`*", code))
    block = f"{fence}python\n{code}{fence}"
    if folded is None:
        return Text(block)
    return Text(f"<details><summary>{html.escape(folded)}</summary>\n\n{block}\n\n</details>")


def table(columns: Mapping[str, Iterable], digits: int = 4) -> Text:
    """A table with the given headings, which may hold maths. Floats keep `digits` figures."""

    def cell(value: Any) -> str:
        if isinstance(value, np.ndarray | list | tuple):
            return "(" + ", ".join(map(cell, value)) + ")"
        if isinstance(value, float | np.floating):
            large = 10**digits <= abs(float(value)) < 1e9
            return (f"{value:,.0f}" if large else f"{value + 0:.{digits}g}").replace("-", "−")
        if isinstance(value, Rational):
            return str(value).replace("-", "−")
        return "—" if value is None else re.sub(r"([\\|<>*_`$\[\]&])", r"\\\1", str(value))

    rows = [list(columns), [":-:"] * len(columns)]
    rows += [[cell(value) for value in row] for row in zip(*columns.values(), strict=True)]
    return Text("\n".join("| " + " | ".join(row) + " |" for row in rows))
