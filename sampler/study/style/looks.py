"""The color, marker and dashes of each sampler, the same in every figure of a study."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex, to_rgb

Look = dict[str, Any]

# No two colors are close and only two are blue, so that any choice of them can be told apart.
_STYLES = {
    "scout": ("#882255", "h"),
    "represent": ("#117733", "d"),
    "si": ("#E03C00", "o"),
    "bal": ("#E69F00", "s"),
    "si_star": ("#E010C0", "*"),
    "si_delta": ("#00B894", "p"),
    "random_walk": ("#0062B2", "^"),
    "mhrw": ("#35B8F0", "v"),
    "snowball": ("#F582AE", "D"),
    "forest_fire": ("#7CB518", "P"),
    "expansion": ("#8433E8", "X"),
    "poll": ("#8C5A1B", "8"),
    "edge": ("#8F8F8F", "<"),
    "uniform": ("#000000", ">"),
}
_MARKERS = "osD^v<>PXp*d"
# Cycles of 4 and 5, so that variants differ in print too.
_DASHES = ("--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)))
_FILLS = ("full", "none", "left", "bottom", "right")
_FEW_OTHERS = 3


def sampler_looks(methods: Mapping[str, str]) -> dict[str, Look]:
    """Arguments of `Axes.plot` for each label. `methods` gives the method behind each label.

    The variants of a method share its marker, and run from dark to light in the order given.
    """
    families: dict[str, list[str]] = {}
    for label, method in methods.items():
        families.setdefault(method, []).append(label)
    styles = _method_styles(list(families))
    varied = sum(len(labels) > 1 for labels in families.values())
    has_room = varied == 1 and len(families) <= 1 + _FEW_OTHERS
    looks: dict[str, Look] = {}
    for method, labels in families.items():
        color, marker = styles[method]
        for label in labels:
            looks[label] = {"color": color, "marker": marker, "ls": "-", "lw": 1.1, "ms": 3.6}
        if len(labels) == 2 and method in labels:  # the default keeps its look beside one variant
            variant = labels[labels[0] == method]
            looks[variant] |= {"color": _shade(color, 0.2), "ls": "--", "fillstyle": "none"}
        elif len(labels) > 1:
            steps = zip(labels, np.linspace(0, 1, len(labels)), cycle(_DASHES), cycle(_FILLS))
            for label, step, dashes, fill in steps:
                # Plasma stops short of its faint yellow, and would clash with many other samplers.
                shade = to_hex(colormaps["plasma"](0.8 * step)) if has_room else _shade(color, step)
                looks[label] |= {"color": shade, "ls": dashes, "fillstyle": fill, "lw": 1.3}
    return looks


def _shade(color: str, step: float) -> str:
    """The color's hue, from dark at 0 to as light at 1 as still shows well on white."""
    rgb, target = np.array(to_rgb(color)), 0.15 + 0.47 * step
    weights = np.array([0.24, 0.69, 0.07])
    vivid = rgb / rgb.max() if rgb.any() else np.ones(3)
    if (light := vivid @ weights) >= target:
        return to_hex(tuple(vivid * target / light))
    return to_hex(tuple(1 - (1 - vivid) * (1 - target) / (1 - light)))


def _method_styles(methods: list[str]) -> dict[str, tuple[str, str]]:
    """An unlisted method gets the least used color that is farthest from those in use."""
    styles = {method: _STYLES[method] for method in methods if method in _STYLES}
    for method in sorted(set(methods) - set(_STYLES)):
        colors, markers = ([style[part] for style in styles.values()] for part in (0, 1))
        used = np.array([to_rgb(color) for color in ("white", *colors)])
        color = min(
            (color for color, _ in _STYLES.values()),
            key=lambda each: (colors.count(each), -np.abs(used - to_rgb(each)).sum(axis=1).min()),
        )
        marker = min(_MARKERS, key=lambda m: ((color, m) in styles.values(), markers.count(m)))
        styles[method] = color, marker
    return styles
