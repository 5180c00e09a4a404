_target_: sampler.samplers.PartiallyInducedEdge
