_target_: sampler.samplers.Miniature
connected: false
effort: 1.0
