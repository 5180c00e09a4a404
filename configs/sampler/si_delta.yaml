_target_: sampler.samplers.SIDelta
refresh: 1.25
aggregate: mean
