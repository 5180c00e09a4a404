# @package _global_
# Fig. 4: tuple coverage against sample size.
defaults: [shared/setup, _self_]

parts:
  fig4:
    tasks: [attribute_coverage]
