; Zed moves between functions and between classes: here, between nodes and between graphs.
(graph) @class.around

(graph
  [
    (node)
    (return)
    (failure_arrow)
  ]+ @class.inside)

[
  (node)
  (return)
] @function.around

(_
  operands: (operands) @function.inside)

[
  (frame)
  (scope)
  (comment)
]+ @comment.around

(order) @comment.around
