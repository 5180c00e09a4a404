# @package _global_
# Estimate a share: how far off is the estimate, and does its interval hold?
trials: 20

parts:
  estimate:
    datasets:
      [twitch_de, twitch_engb, twitch_fr, twitch_ptbr, blogcatalog, reed98, tolokers, wikispeedia,
       deezer_hu, facebook_pages, openflights, facebook, cora, nsf_05020000, nsf_07030000]
    samplers: [poll, random_walk, mhrw, uniform]
    tasks: [estimation]
    sizes: [0.05]
    budgets: [{neighbor_queries_per_node: 1}]
