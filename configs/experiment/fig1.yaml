# @package _global_
# Fig. 1: the points that each rule picks from two skewed classes.
defaults: [shared/setup, _self_]

parts:
  fig1:
    datasets: [two_classes]
    samplers:
      - uniform
      - _target_: sampler.study.report.exhibits.paper.two_classes.Extremes
      - bal
      - si
    tasks:
      - _target_: sampler.study.report.exhibits.paper.two_classes.LastPick
    # Each size records one more pick.
    sizes: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]
