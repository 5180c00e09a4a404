_target_: sampler.tasks.NodeClassification
target: null
hops: null # a number chooses a logistic regression on propagated features
estimator: null
holdout: 0.25
