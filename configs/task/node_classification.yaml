_target_: sampler.tasks.NodeClassification
target: null
hops: 2
