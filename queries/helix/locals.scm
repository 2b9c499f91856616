; Helix gives a reference the colour that follows `local.definition.`.
(graph) @local.scope

(node
  id: (node_id) @local.definition.variable)

(parameter_declaration
  parameter: (parameter
    id: (parameter_id) @local.definition.variable.parameter))

(node_id) @local.reference

(parameter_id) @local.reference
