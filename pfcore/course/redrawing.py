"""Redraw a picture quickly, by painting only what a lab adds on a saved background.

Axes, ticks and legends take most of Matplotlib's time and rarely change. When they do change,
the background is drawn again, so the picture is right and at worst slower. The exception is a
change to one tick's own label, which is not noticed.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.text import Text

from pfcore.course.picture import Picture


class Redrawer:
    def __init__(self, picture: Picture) -> None:
        self.picture, self.figure = picture, picture.figure
        self._background: Any = None
        self._frame_of_background: list = []
        self._fixed: set[Artist] = set()

    @contextmanager
    def sketch(self) -> Iterator[None]:
        """Whatever is added to the picture inside this block is taken off again at its end."""
        panels = self.figure.axes
        self._fixed = set(self._contents())
        titles = [(title, title.get_text()) for ax in panels for title in _titles(ax)]
        before = [(ax, ax.dataLim.frozen(), len(ax.containers)) for ax in panels]
        for ax in panels:  # each sketch gets the same colours, starting after the fixed lines'
            cycle = rcParams["axes.prop_cycle"]
            ax.set_prop_cycle(cycle.concat(cycle)[len(ax.lines) % len(cycle) :][: len(cycle)])
        try:
            yield
        finally:
            for artist in self._added():
                artist.remove()
            for title, text in titles:
                title.set_text(text)
            for ax, limits, n_containers in before:
                ax.dataLim.set(limits)
                ax.ignore_existing_data_limits = not ax.has_data()
                del ax.containers[n_containers:]

    def paint(self) -> None:
        """Bring the canvas up to date with the current sketch."""
        added = self._added()
        if any(isinstance(artist, Axes) for artist in added):
            raise ValueError("Add panels and colour bars to the Picture before the lab, not in it.")
        moving = sorted(added, key=Artist.get_zorder)
        moving += [title for ax in self.figure.axes for title in _titles(ax)]
        moving = [artist for artist in moving if artist.get_visible()]
        if self._background is None:
            self.figure.draw_without_rendering()  # lay out once, so that nothing jumps later
            self.figure.set_layout_engine("none")
        if self._frame() != self._frame_of_background or any(a.stale for a in self._fixed):
            self._draw_background(without=moving)
        self.picture.canvas.restore_region(self._background)
        for artist in moving:
            self.figure.draw_artist(artist)

    def _draw_background(self, without: list[Artist]) -> None:
        for artist in without:
            artist.set_visible(False)
        try:
            self.picture.canvas.draw()
        finally:
            for artist in without:
                artist.set_visible(True)
        self._background = self.picture.canvas.copy_from_bbox(self.figure.bbox)
        self._frame_of_background = self._frame()
        for artist in self._fixed:
            artist.stale = False

    def _contents(self) -> list[Artist]:
        """What the figure holds, apart from the picture's own panels, their ticks and titles."""
        found = [a for a in self.figure.get_children() if a not in self.picture.axes]
        for ax in self.figure.axes:
            titles = _titles(ax)
            for artist in ax.get_children():
                if artist not in titles:
                    found.append(artist.label if isinstance(artist, Axis) else artist)
        return found

    def _added(self) -> list[Artist]:
        # Labels and backdrops belong to a panel, even when ax.clear() has just replaced them.
        own = {a for ax in self.figure.axes for a in (ax.patch, ax.xaxis.label, ax.yaxis.label)}
        return [a for a in self._contents() if a not in self._fixed and a not in own]

    def _frame(self) -> list:
        """Everything about the background that Matplotlib's `stale` flags do not track."""
        frame: list = [self._fixed & set(self._contents())]
        for ax in self.figure.axes:
            frame += [ax.get_xlim(), ax.get_ylim(), ax.axison, ax.get_visible(), ax.get_aspect()]
            for axis in (ax.xaxis, ax.yaxis):
                frame += [axis.get_major_locator(), axis.get_major_formatter()]
                frame += [axis.get_minor_locator(), axis.get_minor_formatter(), axis.get_visible()]
                frame += [
                    axis.label.get_text(),
                    axis.get_tick_params(),
                    axis.get_tick_params("minor"),
                ]
        return frame


def _titles(ax: Axes) -> list[Text]:
    texts = set(ax.texts)
    return [a for a in ax.get_children() if isinstance(a, Text) and a not in texts]
