_target_: sampler.tasks.Recall
where: null
