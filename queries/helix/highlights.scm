; The patterns of queries/mindir/highlights.scm, under Helix's capture names.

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

(number) @constant.numeric

(boolean) @constant.builtin.boolean

[
  (none)
  "@null"
] @constant.builtin

(key) @variable.other.member

[
  (label)
  (flag)
] @attribute

; Types
(type_name) @type

(opaque_types) @type

(shape) @constant.numeric

(type_detail) @comment

; Nodes and parameters
(node_id) @variable

(node
  name: (debug_name) @variable)

(capture
  target: (debug_name) @variable)

(parameter) @variable.parameter

; Operators and graphs
(namespace) @namespace

(operator) @function

(graph_name) @function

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

((operator) @keyword.control.conditional
  (#any-of? @keyword.control.conditional
    "Switch" "switch" "S_Prim_Switch" "S-Prim-Switch" "SwitchLayer" "switch_layer"))

(return
  callee: (operator) @keyword.control.return)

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
(failure_arrow) @error

(heading) @markup.heading

(error_report
  (frame
    path: (path) @string.special.path
    position: (position) @constant.numeric))
