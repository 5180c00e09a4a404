name: two_classes
load:
  _target_: sampler.study.exhibits.paper.two_classes.two_classes
