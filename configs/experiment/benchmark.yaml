# @package _global_
# All five jobs, on the public graphs at hand.
defaults: [cover, label, find, estimate, shrink]
