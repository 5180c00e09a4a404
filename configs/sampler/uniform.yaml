_target_: sampler.samplers.Uniform
