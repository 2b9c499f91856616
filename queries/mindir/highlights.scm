; General patterns come first: for one node, the later pattern wins.

[
  "("
  ")"
  "["
  "]"
  "{"
  "}"
  "<"
  ">"
  "#("
  "[@"
  "$("
  "):"
] @punctuation.bracket

[
  ","
  ":"
] @punctuation.delimiter

[
  "="
  "->"
] @operator

; Values
(word) @constant

(object
  name: (word) @type)

(string) @string

(text) @string

(number) @number

(boolean) @boolean

[
  (none)
  "@null"
] @constant.builtin

(key) @property

[
  (label)
  (flag)
] @attribute

; Types
(type_name) @type

(opaque_types) @type

(shape) @number

(type_detail) @comment

; Nodes and parameters
(node_id) @variable

(node
  name: (debug_name) @variable)

(capture
  target: (debug_name) @variable)

(parameter) @variable.parameter

; Operators and graphs
(namespace) @module

(operator) @function.call

(graph_name) @function.call

[
  (entry
    name: (graph_name) @function)
  (instance
    name: (graph_name) @function)
  (graph
    name: (graph_name) @function)
]

[
  "subgraph"
  "funcgraph"
] @keyword.function

[
  "call"
  "FuncUnion"
  "Partial"
  "parent:"
  "subgraph attr:"
  "subgraph instance:"
  "jit config {"
  "symbol engine details:"
] @keyword

((operator) @keyword
  (#any-of? @keyword "Partial" "partial" "S_Prim_Partial" "S-Prim-Partial"))

((operator) @keyword.conditional
  (#any-of? @keyword.conditional
    "Switch" "switch" "S_Prim_Switch" "S-Prim-Switch" "SwitchLayer" "switch_layer"))

(return
  callee: (operator) @keyword.return)

; What is read least is dimmed
[
  (comment)
  (frame)
  (scope)
  (graph_title)
  (order)
  (order_entry)
  (address)
  (symbol_expression)
  (line_number)
  (ellipsis)
  (rule)
  "# IR entry:"
] @comment

; A failed compilation
(failure_arrow) @comment.error

(heading) @markup.heading

(error_report
  (frame
    path: (path) @string.special.path
    position: (position) @number))
