; A graph is a function, a node with its type and comment lines a statement, an operand a parameter.
(graph) @function.outer

(graph
  [
    (node)
    (return)
    (failure_arrow)
  ]+ @function.inner)

[
  (node)
  (return)
] @statement.outer @call.outer

(operands
  .
  "("
  _+ @call.inner
  ")" .)

(operands
  (_) @parameter.inner @parameter.outer
  .
  ","? @parameter.outer)

(parameters
  (parameter_declaration) @parameter.inner @parameter.outer
  .
  ","? @parameter.outer)

(attribute) @attribute.outer

(attribute
  value: (_) @attribute.inner)

[
  (frame)
  (scope)
  (comment)
]+ @comment.outer

(order) @comment.outer

(number) @number.inner
