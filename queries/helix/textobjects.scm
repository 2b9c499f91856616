; A graph is a function, a node with its type and comment lines an entry, an operand a parameter.
(graph) @function.around

(graph
  [
    (node)
    (return)
    (failure_arrow)
  ]+ @function.inside)

[
  (node)
  (return)
] @entry.around

(_
  operands: (operands) @entry.inside)

(operands
  (_) @parameter.inside @parameter.around
  .
  ","? @parameter.around)

(parameters
  (parameter_declaration) @parameter.inside @parameter.around
  .
  ","? @parameter.around)

[
  (frame)
  (scope)
  (comment)
  (order_entry)
] @comment.inside

[
  (frame)
  (scope)
  (comment)
]+ @comment.around

(order) @comment.around
