_target_: sampler.samplers.Expansion
