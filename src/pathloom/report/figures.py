"""Matplotlib plots in the reports' style, as addresses that a page can embed."""

import base64
import io
from collections.abc import Callable
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

# Okabe and Ito's colours, safe for colour blindness.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#5b6670", "#000000"]
STYLE: Any = {
    "svg.hashsalt": "pathloom",
    "svg.fonttype": "none",
    "font.size": 9,
    "text.parse_math": False,  # labels hold users' names
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": f"cycler(color={COLOURS})",
}


def plotted(draw: Callable[[Figure], object], width: float = 11, height: float = 3) -> str:
    with rc_context(STYLE):
        figure, buffer = Figure((width, height), layout="constrained"), io.BytesIO()
        draw(figure)
        figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(buffer.getvalue()).decode()
