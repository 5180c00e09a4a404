_target_: sampler.samplers.MHRW
alpha: 1.0
