"""The same vectors, as formats 2 and 3 saved them. Never write these files anew."""

from pathlib import Path

import numpy as np
import pytest

import sampler


@pytest.mark.parametrize("folder", ["v2", "v3"])
@pytest.mark.parametrize("mapped", [False, True])
def test_gaps_and_digits_are_kept(folder, mapped):
    graph = sampler.load_graph(Path(__file__).parent / folder / "gaps.bin", mapped=mapped)
    expected = [[1.7e9 + 1, 2], [1.7e9 + 2, np.nan], [1.7e9 + 3, 4]]
    np.testing.assert_array_equal(graph.features.vectors[0], expected)
    np.testing.assert_array_equal(np.stack(graph.attributes["x"]), expected)
