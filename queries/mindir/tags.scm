; Only graphs are tags. A node's number means nothing outside its own graph.
(graph
  name: (graph_name) @name) @definition.function

(graph_reference
  name: (graph_name) @name) @reference.call

(hint
  (graph_name) @name) @reference.call

(entry
  name: (graph_name) @name) @reference.call
