# @package _global_
# Estimate a share: how far off is the estimate, and does each interval hold?
trials: 20

parts:
  estimate:
    datasets:
      [twitch_de, twitch_engb, reed98, wikispeedia, facebook, cora, nsf_05020000, facebook_pages,
       twitch_fr, twitch_ptbr, blogcatalog, tolokers, deezer_hu, openflights, nsf_07030000,
       cora_abstracts]
    samplers: [poll, canvass, random_walk, uniform]
    tasks: [{name: estimation, each: true}]
    sizes: [0.05]
    budgets: [{neighbor_queries_per_node: 1}]
