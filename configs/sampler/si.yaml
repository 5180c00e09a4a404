_target_: sampler.samplers.SI
refresh: 1.25
aggregate: mean
