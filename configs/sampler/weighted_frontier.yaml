_target_: sampler.samplers.WeightedFrontier
weight: null
