# @package _global_
# What the paper's experiments have in common. A part that omits a key gets it from here.
trials: 100
budgets: [null]
samplers: [si, bal, random_walk, mhrw, snowball, forest_fire, expansion, edge, uniform]
sizes: [0.01, 0.02, 0.03, 0.05, 0.07, 0.1]
datasets:
  - facebook
  - nsf_05020000
  - nsf_05050000
  - nsf_07020000
  - nsf_07030000
  - nsf_11090000
  - twitch_de
  - twitch_engb
  - twitch_fr
  - twitch_ptbr
  - openflights_numeric # stands in for Enron
  - wikispeedia # stands in for Wikipedia
  - patents_chemical
  - patents_computers
  - patents_drugs
  - patents_electrical
  - patents_mechanical
  - patents_others
  - pokec
