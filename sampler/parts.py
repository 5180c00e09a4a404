"""Explorers and choosers to pair in `sampler.Guided`, and what your own are given."""

from sampler.samplers.guided.choosers import AtRandom, Distinct, Matching, MostNovel, MostTypical
from sampler.samplers.guided.explorers import (
    ByFinds,
    Everything,
    Outward,
    WithSearch,
)
from sampler.samplers.guided.hunts import Hunt, LearningHunt
from sampler.samplers.guided.pairing import Chooser, Explorer
from sampler.samplers.guided.survey import Survey
from sampler.samplers.guided.walking import Stride, Walk

__all__ = [
    "AtRandom",
    "ByFinds",
    "Chooser",
    "Distinct",
    "Everything",
    "Explorer",
    "Hunt",
    "LearningHunt",
    "Matching",
    "MostNovel",
    "MostTypical",
    "Outward",
    "Stride",
    "Survey",
    "Walk",
    "WithSearch",
]
