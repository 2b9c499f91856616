; For the tree-sitter CLI and libraries, which refuse the longer capture names of the editors.
(graph) @local.scope

(node
  id: (node_id) @local.definition)

(parameter_declaration
  parameter: (parameter
    id: (parameter_id) @local.definition))

(node_id) @local.reference

(parameter_id) @local.reference
