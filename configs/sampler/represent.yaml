_target_: sampler.samplers.Represent
queries_per_node: 10.0
