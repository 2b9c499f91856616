; Locals match by text, so only the numbered part of a name takes part: `%para1_inputs` is used as
; `%para1_Parameter_3`. Captures (`$(@g:x)`) and parameters used as callees need the daemon.
[
  (source_file)
  (graph)
] @local.scope

(node
  id: (node_id) @local.definition.var)

(parameter_declaration
  parameter: (parameter
    id: (parameter_id) @local.definition.parameter))

(graph
  name: (graph_name) @local.definition.function
  (#set! definition.function.scope "parent"))

(node_id) @local.reference

(parameter_id) @local.reference

(graph_name) @local.reference
