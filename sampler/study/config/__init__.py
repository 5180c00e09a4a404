"""From a Hydra config to studies. No other part of `study` imports Hydra."""
