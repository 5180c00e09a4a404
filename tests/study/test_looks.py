from itertools import combinations

import numpy as np
import pytest
from matplotlib.colors import rgb_to_hsv, to_rgb

from sampler.samplers.registry import sampler_names
from sampler.study.style.looks import sampler_looks


def lab(color):
    """CIELAB, from the definition of sRGB."""
    linear = ((np.array(to_rgb(color)) + 0.055) / 1.055) ** 2.4
    to_xyz = np.array(
        [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    )
    x, y, z = np.cbrt(to_xyz @ linear / to_xyz.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def test_any_seven_samplers_differ_clearly_and_at_most_two_are_blue():
    random = np.random.default_rng(0)
    for _ in range(100):
        names = random.choice([*sampler_names(), "mine"], 7, replace=False)
        colors = [look["color"] for look in sampler_looks({n: n for n in names}).values()]
        assert min(np.linalg.norm(a - b) for a, b in combinations(map(lab, colors), 2)) > 25
        assert sum(0.5 < rgb_to_hsv(to_rgb(color))[0] < 0.72 for color in colors) <= 2


@pytest.mark.parametrize("others", [0, 6])
@pytest.mark.parametrize("method", ["mine", "bal", "uniform", "forest_fire"])
def test_variants_run_from_dark_to_light_and_stay_visible(method, others):
    variants = {f"{method}(p={p})": method for p in range(5)}
    looks = sampler_looks(variants | {f"o{i}": f"o{i}" for i in range(others)})
    lightness = [lab(looks[label]["color"])[0] for label in variants]
    assert min(np.diff(lightness)) > 5 and max(lightness) < 76


def test_a_common_sampler_looks_the_same_in_any_company():
    many = sampler_looks({"mhrw(a=1)": "mhrw"} | {name: name for name in ("si", "Mine", "mhrw")})
    assert sampler_looks({"mhrw": "mhrw"}).items() <= many.items()


def test_no_two_samplers_or_variants_look_alike():
    methods = {name: name for name in ("si", "scout", *(f"new{i}" for i in range(40)))}
    assert len({(k["color"], k["marker"]) for k in sampler_looks(methods).values()}) == 42
    variants = {"si": "si"} | {f"si(refresh={i})": "si" for i in range(30)}
    assert len(set(map(str, sampler_looks(variants).values()))) == 31
