"""Plots as matplotlib figures and as SVG, all in one style. No window opens, and no global setting changes."""

import io
import threading
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

import matplotlib
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure

from cardsearch.results.page import Plot

WIDTH = 4.8
"""In inches."""

_STYLE: Any = {
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "cardsearch",
}

_LAST_RESORT = "Last Resort High-Efficiency"
"""matplotlib's font of placeholders. It warns of each letter that it takes from there, unless the font is asked for."""

_drawing = threading.RLock()
"""matplotlib's settings are shared by all threads, so one thread draws at a time."""


@contextmanager
def _styled() -> Iterator[None]:
    """Unlike `rc_context`, this restores only our own settings, and leaves the warning filters alone."""
    with _drawing:
        fonts = list(dict.fromkeys([*matplotlib.rcParams["font.family"], _LAST_RESORT]))
        style = _STYLE | {"font.family": fonts}
        before = {name: matplotlib.rcParams[name] for name in style}
        try:
            matplotlib.rcParams.update(style)
            yield
        finally:
            matplotlib.rcParams.update(before)


class _StyledFigure(Figure):
    """Ticks are made only as a figure is drawn, so the style must hold then too."""

    def draw(self, renderer: RendererBase) -> None:
        with _styled():
            super().draw(renderer)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with _styled():
            super().savefig(*arguments, **options)

    def _repr_svg_(self) -> str:
        """A notebook shows a plain figure only once pyplot has been set up."""
        return _svg(self)


class Figures(dict[str, Figure]):
    """Figures by name. A notebook shows each as an image of its own, since their SVG ids may clash."""

    def _repr_html_(self) -> str:
        images = {name: b64encode(_svg(figure).encode()).decode() for name, figure in self.items()}
        return "".join(
            f'<figure style="display: inline-block"><figcaption>{escape(name)}</figcaption>'
            f'<img alt="{escape(name)}" src="data:image/svg+xml;base64,{image}"></figure>'
            for name, image in images.items()
        )


def figure_of(plot: Plot) -> Figure:
    with _styled():
        figure = _StyledFigure((WIDTH, plot.height), layout="constrained")
        plot.draw(figure.add_subplot())
    return figure


def svg_of(plot: Plot) -> str:
    return _svg(figure_of(plot))


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    # An SVG keeps its text, which the reader's own fonts then draw.
    return text.getvalue().replace(f", '{_LAST_RESORT}'", "")
