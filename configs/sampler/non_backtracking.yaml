_target_: sampler.samplers.NonBacktracking
