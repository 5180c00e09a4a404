_target_: sampler.samplers.ScoutStar
