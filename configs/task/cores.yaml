_target_: sampler.tasks.Cores
