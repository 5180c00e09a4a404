_target_: sampler.samplers.RandomWalk
