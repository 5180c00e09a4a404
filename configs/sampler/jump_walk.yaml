_target_: sampler.samplers.JumpWalk
p: 0.15
