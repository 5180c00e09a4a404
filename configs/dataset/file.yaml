name: null  # null is the stem of the edge file
edges: null  # an edge table or a graph file
nodes: null  # a table of node attributes
classification_target: null  # the column that the task predicts; without one it is skipped
regression_target: null

# Overrides of the reader's guesses, described by `sampler inspect --help`.
categorical: []
numeric: []
dates: []
tags: []
ignore: []
id_column: null
source_column: null
target_column: null
header: null
node_header: null
skip_rows: null
node_skip_rows: null
delimiter: null
node_delimiter: null
decimal: null
date_order: null
tag_separator: null
missing: []
sheet: null
node_sheet: null
encoding: null
format: null

load:
  _target_: sampler.study.config.datasets.load_files
  edges: ${..edges}
  nodes: ${..nodes}
  classification_target: ${..classification_target}
  regression_target: ${..regression_target}
  categorical: ${..categorical}
  numeric: ${..numeric}
  dates: ${..dates}
  tags: ${..tags}
  ignore: ${..ignore}
  id_column: ${..id_column}
  source_column: ${..source_column}
  target_column: ${..target_column}
  header: ${..header}
  node_header: ${..node_header}
  skip_rows: ${..skip_rows}
  node_skip_rows: ${..node_skip_rows}
  delimiter: ${..delimiter}
  node_delimiter: ${..node_delimiter}
  decimal: ${..decimal}
  date_order: ${..date_order}
  tag_separator: ${..tag_separator}
  missing: ${..missing}
  sheet: ${..sheet}
  node_sheet: ${..node_sheet}
  encoding: ${..encoding}
  format: ${..format}
