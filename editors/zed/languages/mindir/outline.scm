(graph
  [
    "subgraph"
    "funcgraph"
  ] @context
  name: (graph_name) @name) @item

(node
  id: (node_id) @name
  callee: (_) @name) @item

(return
  callee: (operator) @name) @item

(failure_arrow) @name @item
