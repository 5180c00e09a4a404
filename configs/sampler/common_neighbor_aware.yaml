_target_: sampler.samplers.CommonNeighborAware
