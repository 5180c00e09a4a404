_target_: sampler.samplers.NodeNeighbor
