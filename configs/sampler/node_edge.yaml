_target_: sampler.samplers.NodeEdge
