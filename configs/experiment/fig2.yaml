# @package _global_
# Fig. 2: cluster coverage against sample size.
defaults: [shared/setup, _self_]

parts:
  fig2:
    tasks: [cluster_coverage]
