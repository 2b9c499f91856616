" Other compilers write .ir and .dat files too, so the first lines decide.
autocmd BufRead *.ir,*.dat,*.txt,*.log,trace_code_graph_* call irnav#detect#set_filetype()
