_target_: sampler.samplers.Margin
rounds: 10
