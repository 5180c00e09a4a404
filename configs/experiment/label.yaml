# @package _global_
# Choose nodes to label: how well does a model do that learns from them?
trials: 20

parts:
  label_whole:
    datasets: [cora, facebook_pages, tolokers, cora_abstracts, blogcatalog, twitch_engb, reed98]
    samplers: [represent_star, uniform]
    tasks: [node_classification]
    sizes: [5/class, 20/class]
    budgets: [null]
  label_links:
    datasets: ${parts.label_whole.datasets}
    samplers: [represent, thinned_walk]
    tasks: [node_classification]
    sizes: [5/class, 20/class]
    budgets: [{neighbor_queries_per_node: 10}]
