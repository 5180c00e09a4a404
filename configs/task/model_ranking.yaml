_target_: sampler.tasks.ModelRanking
target: null
