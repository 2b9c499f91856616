" Tells dumps from other files by their first lines.
let s:LINES_TO_SEARCH = 500
let s:HEADING = '\v^%(# ?IR entry *: \@|subgraph %(\@|attr:)|funcgraph fg_\d|# \[No\.\d+\] '
      \ . '|# 1\.This file shows the parsed IR|# The following shows the last analyze fail)'
" An excerpt has no heading. LLVM's `%1 = add` and MLIR's `%1 = arith.addi` do not match this.
let s:STATEMENT = '\v^\s*\%\d+%(\(.{-}\) \= | .{-}\= \a*Primitive\a*::)'
let s:MLIR_BANNER = '\v^// %(-----//|\*\*\*) IR Dump '

function! s:holds(pattern) abort
  return match(map(getline(1, s:LINES_TO_SEARCH), 'strpart(v:val, 0, 400)'), a:pattern) >= 0
endfunction

function! irnav#detect#set_filetype() abort
  let may_be_prose = expand('%:e') =~# '^\%(txt\|log\)$'
  if s:holds(s:HEADING) || (!may_be_prose && s:holds(s:STATEMENT))
    setlocal filetype=mindir
  endif
endfunction

function! irnav#detect#is_mlir_dump() abort
  return s:holds(s:MLIR_BANNER)
endfunction
