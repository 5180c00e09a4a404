_target_: sampler.tasks.Recall
where: null # one group for all trials
column: null # or a column to draw a rare value from; of a list, the first that the graph has
