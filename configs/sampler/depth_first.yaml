_target_: sampler.samplers.DepthFirst
