_target_: sampler.samplers.Edge
