_target_: sampler.samplers.LoopErased
