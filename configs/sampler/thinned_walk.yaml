_target_: sampler.samplers.ThinnedWalk
queries_per_node: 10.0
