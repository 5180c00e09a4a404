_target_: sampler.tasks.Likeness
