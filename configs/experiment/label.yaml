# @package _global_
# Choose nodes to label: how well does a model do that learns from them?
trials: 20

parts:
  label_whole:
    datasets: [cora, facebook_pages, tolokers, cora_abstracts, blogcatalog, twitch_engb, reed98]
    samplers: [represent_star, margin, k_means, uniform]
    tasks: [node_classification]
    sizes: [5/class, 20/class]
    budgets: [null]
  label_first: # one batch, under two models
    datasets: ${parts.label_whole.datasets}
    samplers: [{name: represent_star, rounds: 1}, k_means, uniform]
    tasks: [node_classification, {name: node_classification, hops: 2}]
    sizes: [5/class, 20/class]
    budgets: [null]
  label_links:
    datasets: ${parts.label_whole.datasets}
    samplers: [represent, {name: represent, rounds: 1}, thinned_walk]
    tasks: [node_classification]
    sizes: [5/class, 20/class]
    budgets: [{neighbor_queries_per_node: 10}]
  label_numbers:
    datasets: [nsf_05020000, nsf_07020000, nsf_05050000, nsf_07030000, nsf_11090000]
    samplers: [represent_star, {name: represent_star, rounds: 1}, k_means, uniform]
    tasks: [{name: regression, hide_target: true}]
    sizes: [0.02]
    budgets: [null]
