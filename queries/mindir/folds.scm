[
  (graph)
  (node)
  (return)
  (order)
  (graph_header)
  (jit_config)
  (symbol_engine)
  (error_report)
] @fold

(source_file
  (parameter_declaration)+ @fold)
