# @package _global_
# Shrink a graph: which tenth of it looks most like the whole?
trials: 20

parts:
  shrink:
    datasets:
      [facebook, nsf_05020000, twitch_engb, twitch_ptbr, wikispeedia, openflights, reed98, cora,
       blogcatalog, tolokers]
    samplers: [forest_fire, random_walk, mhrw, snowball, edge_induced, uniform]
    tasks: [structure, distribution]
    sizes: [0.1]
    budgets: [null]
