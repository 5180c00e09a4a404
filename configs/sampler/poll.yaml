_target_: sampler.samplers.Poll
degree: true
