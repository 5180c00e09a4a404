name: two_classes
load:
  _target_: sampler.study.report.exhibits.paper.two_classes.two_classes
