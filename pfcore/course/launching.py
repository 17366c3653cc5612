"""Start JupyterLab on a folder of lessons."""

import os
import sys
from itertools import pairwise
from pathlib import Path

from jupyterlab import labapp

from pfcore.course.folders import lessons


def launch(folder: Path, options: list[str]) -> None:
    sys.argv = ["jupyter-lab", *_arguments(folder, options)]
    labapp.main()


def _arguments(folder: Path, options: list[str]) -> list[str]:
    """Ours, except where the user's options set the same thing."""
    ours = {
        "root_dir|notebook-dir": f"--ServerApp.root_dir={folder.resolve()}",
        "default_url|root_dir|notebook-dir": f"--LabApp.default_url=/lab/tree/{lessons()[0].name}",
    }
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        ours["allow-root|allow_root"] = "--allow-root"
    given = {option.partition("=")[0].lstrip("-").rpartition(".")[2] for option in options}
    return [ours[names] for names in ours if given.isdisjoint(names.split("|"))] + options


def stray_word(options: list[str]) -> str | None:
    """A word that is no option's value. JupyterLab would take it for a different folder."""
    flags = {
        name for key in labapp.LabApp.flags for name in ([key] if isinstance(key, str) else key)
    }
    for before, word in pairwise(options):
        expects_value = before[:1] == "-" and "=" not in before and before.lstrip("-") not in flags
        if not word.startswith("-") and not expects_value:
            return word
    return None
