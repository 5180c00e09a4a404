_target_: sampler.samplers.Degree
