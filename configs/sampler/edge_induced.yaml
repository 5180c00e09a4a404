_target_: sampler.samplers.InducedEdge
