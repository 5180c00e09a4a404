_target_: sampler.samplers.BAL
refresh: 1.25
aggregate: mean
