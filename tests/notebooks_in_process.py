"""Run a lesson's cells in this process, so that tests can reach its labs and functions."""

import ast
import contextlib
import io
import re
from dataclasses import dataclass

import nbformat

from pfcore.course.labs import Lab
from pfcore.course.picture import Picture

SOLUTION = re.compile(r"<summary>Solution</summary>(.*?)</details>", re.S)
CODE = re.compile(r"```python\n(.*?)```", re.S)


@dataclass
class Lesson:
    notebook: nbformat.NotebookNode
    names: dict  # the variables after Run All
    labs: list
    solutions: list  # (code, the variables at that point in the lesson)
    shown: list  # (a code cell's source, what it showed)


def run_cell(source, names):
    """Return the labs that the cell made, and everything that a reader would see."""
    tree, before = ast.parse(source), [v for v in names.values() if isinstance(v, Lab)]
    ends_in_value = isinstance(tree.body[-1], ast.Expr)
    last = ast.unparse(tree.body.pop()) if ends_in_value else "None"
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(tree, "<cell>", "exec"), names)
        value = eval(last, names)
    labs = [v for v in names.values() if isinstance(v, Lab) and v not in before]
    if labs:
        return labs, [lab.image.value for lab in labs]
    value = value._repr_mimebundle_() if isinstance(value, Picture) else repr(value)
    return labs, (printed.getvalue(), value)


def run_all(path):
    lesson = Lesson(nbformat.read(path, 4), {}, [], [], [])
    for cell in lesson.notebook.cells:
        if cell.cell_type == "code":
            labs, shown = run_cell(cell.source, lesson.names)
            lesson.labs += labs
            lesson.shown.append((cell.source, shown))
        for text in SOLUTION.findall(cell.source):
            lesson.solutions += [(code, dict(lesson.names)) for code in CODE.findall(text)]
    return lesson
