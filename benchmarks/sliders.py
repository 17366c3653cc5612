"""Key press to picture in real JupyterLab, for every slider, beside plain `interact`.

uv run --group browser python benchmarks/sliders.py [LESSON_NUMBER ...]
"""

import statistics
import sys
import tempfile
from pathlib import Path

import nbformat

from pfcore.course.folders import lessons

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import jupyter_driver as drive

PRESSES = 5
PLAIN = r"""
import matplotlib.pyplot as plt, numpy as np
from ipywidgets import interact

@interact(n=(0, 20))
def plain(n=0):
    x = np.random.default_rng(n).normal(size=(2, 3000))
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.9), layout="constrained")
    left.scatter(*x, s=4, label=r"particles $\xi_k^i$")
    right.plot(x[0, :100].cumsum(), label=r"estimate $\hat\eta_k(\varphi)$")
    right.plot(x[1, :100].cumsum(), label=r"exact $\eta_k(\varphi)$")
    for ax in (left, right):
        ax.set(xlabel="$k$", ylabel="$x$", title=f"$N = {n}$")
        ax.legend(loc="upper right")
    plt.show()
"""


def time_slider(output, handle, to_the_top=False) -> tuple[float, float]:
    """The median and the slowest press, walking from the opening position and turning at the ends.

    With to_the_top, a last jump to the far end also counts towards the slowest.
    """
    key, times, start = "ArrowRight", [], handle.get_attribute("aria-valuenow")
    for _ in range(PRESSES):
        now = handle.get_attribute("aria-valuenow")
        if now == handle.get_attribute("aria-valuemax"):
            key = "ArrowLeft"
        elif now == handle.get_attribute("aria-valuemin"):
            key = "ArrowRight"
        times.append(drive.press(output, handle, key, patience=1500))
        handle.page.wait_for_timeout(100)
    times = [taken for taken in times if taken]  # neighbouring positions may give the same picture
    can_jump = to_the_top and drive.free_key(handle) == "ArrowRight"
    jump = drive.press(output, handle, "End", patience=5000) if can_jump else None
    while (now := handle.get_attribute("aria-valuenow")) != start:  # for the next slider's sake
        key = "ArrowLeft" if float(now) > float(start) else "ArrowRight"
        drive.press(output, handle, key, patience=1500)
    return statistics.median(times), max(*times, jump or 0)


def time_plain(page, server) -> float:
    drive.open_lesson(page, server, "plain.ipynb")
    drive.command(page, "notebook:run-all-cells")
    output = page.locator(".widget-interact")
    output.locator("img").wait_for()
    median, _ = time_slider(output, output.locator(".noUi-handle"))
    drive.close_kernel(page)
    return median


def time_lesson(page, server, lesson: Path) -> dict[str, tuple[float, float]]:
    drive.open_lesson(page, server, lesson.name)
    found = {}
    for number, lab in enumerate(drive.run_all(page, lesson), start=1):
        for slider in lab.locator(".widget-slider").all():
            label = slider.locator(".widget-label").inner_text()
            times = time_slider(lab, slider.locator(".noUi-handle"), label == "Particles N")
            found[f"{lesson.name[:2]} lab {number} {label}"] = times
    drive.close_kernel(page)
    return found


def main(wanted: list[str]) -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        drive.jupyter_lab(Path(home)) as server,
        drive.chromium() as page,
    ):
        plain = nbformat.read(lessons()[0], 4)
        plain.cells = [nbformat.v4.new_code_cell(PLAIN)]
        nbformat.write(plain, Path(home) / "lessons" / "plain.ipynb")

        # The machine's speed drifts, so the baseline is timed before and after every lesson.
        baselines, rows = [time_plain(page, server)], []
        for lesson in (path for path in lessons() if not wanted or path.name[:2] in wanted):
            found = time_lesson(page, server, lesson)
            baselines.append(time_plain(page, server))
            baseline = statistics.mean(baselines[-2:])
            for name, (median, slowest) in found.items():
                rows.append((baseline / median, median, baseline / slowest))
                print(
                    f"{name:38}{median:5.0f} ms {baseline / median:5.1f}×"
                    f"   slowest press {slowest:5.0f} ms {baseline / slowest:5.1f}×",
                    flush=True,
                )
    ratios, medians, worst = zip(*rows, strict=True)
    print(f"plain interact: {statistics.median(baselines):.0f} ms", end=" ")
    print(f"({min(baselines):.0f} to {max(baselines):.0f})")
    print(f"median of {len(rows)} sliders: {statistics.median(medians):.0f} ms,", end=" ")
    print(f"{statistics.median(ratios):.1f}×; slowest slider: {min(ratios):.1f}×")
    print(f"sliders with some press slower than interact: {sum(ratio < 1 for ratio in worst)}")


if __name__ == "__main__":
    main(sys.argv[1:])
