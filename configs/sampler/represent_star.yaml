_target_: sampler.samplers.RepresentStar
