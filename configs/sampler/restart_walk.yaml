_target_: sampler.samplers.RestartWalk
p: 0.15
