_target_: sampler.samplers.Frontier
walkers: 10
