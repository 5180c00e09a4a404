# @package _global_
# Cover the content: which 5% of the nodes hold the most combinations, values and clusters?
trials: 20

parts:
  cover_whole:
    datasets:
      [facebook, nsf_05020000, nsf_07020000, wikispeedia, twitch_ptbr, reed98, nsf_05050000,
       nsf_07030000, nsf_11090000, twitch_engb, twitch_de, twitch_fr, openflights, deezer_hu]
    samplers: [scout_star, drop_duplicates, uniform]
    tasks: [attribute_coverage, cluster_coverage]
    sizes: [0.05]
    budgets: [null]
  cover_links:
    datasets: ${parts.cover_whole.datasets}
    samplers: [scout, walk_select, si, bal, thinned_walk]
    tasks: [attribute_coverage, cluster_coverage]
    sizes: [0.05]
    budgets:
      - null
      - {neighbor_queries_per_node: 0.1} # profiles come free with a list
      - {neighbor_queries_per_node: 1}
      - {queries_per_node: 2} # each profile is charged
