" :Irnav. It runs any subcommand of the program, about the cursor's place unless another is given.

" These read a line as "only this stage of a log" or "only this graph", not as a node.
let s:IS_ABOUT_THE_STAGE = {'comm': 1, 'find': 1, 'ops': 1, 'outline': 1, 'scopes': 1, 'show': 1}
" In a Python file, these are about the run in its folder.
let s:IS_ABOUT_THE_RUN = {'compilations': 1, 'explain': 1, 'memory': 1, 'nonfinite': 1, 'overview': 1, 'profile': 1}
let s:last_dump = ''

function! s:methods() abort
  if !exists('s:known_methods')
    let s:known_methods = irnav#program#ask(['commands'])
  endif
  return s:known_methods
endfunction

" The words that name the cursor's place, as this subcommand takes it.
function! s:position_for(name) abort
  if a:name ==# 'definition' || a:name ==# 'references' || a:name ==# 'describe'
    return [irnav#place#cursor()]
  elseif a:name ==# 'python' || irnav#is_step(a:name)
    return [irnav#place#statement()]
  elseif &filetype ==# 'python' && has_key(s:IS_ABOUT_THE_RUN, a:name)
    return [fnamemodify(irnav#place#file(), ':h')]
  elseif a:name ==# 'diff'
    let before = irnav#program#ask(['stage-before', irnav#place#statement()])
    if empty(before)
      throw 'irnav: no earlier stage differs from this one'
    endif
    return [before[0].path . ':' . before[0].line, irnav#place#statement()]
  endif
  for method in filter(copy(s:methods()), 'v:val.name ==# tr(a:name, "-", "_")')
    for argument in filter(copy(method.arguments), 'v:val.name ==# "path"')
      let is_file = argument.type ==# 'path' || has_key(s:IS_ABOUT_THE_STAGE, a:name)
      return [is_file || &filetype ==# 'netrw' ? irnav#place#file() : irnav#place#statement()]
    endfor
  endfor
  return []
endfunction

" The nodes of the cursor's Python line: in the dump that was asked about last, or else in the last stage nearby.
function! s:nodes_of_python_line() abort
  let dump = s:last_dump
  if empty(dump)
    let stages = irnav#program#ask(['stages', expand('%:p:h'), '--quick'])
    let dump = get(filter(stages, 'v:val.track ==# "main" && !get(v:val, "view")'), -1, {'path': ''}).path
  endif
  if empty(dump)
    throw 'irnav: there is no dump in this folder: open one first'
  endif
  let found = irnav#program#ask(['find', dump, '--source', irnav#place#statement()])
  if empty(found)
    throw printf('irnav: no node of %s comes from this line', fnamemodify(dump, ':t'))
  endif
  call irnav#place#open_quickfix('nodes of ' . expand('%:t') . ':' . line('.'), found)
endfunction

function! s:run(name, typed) abort
  if get(b:, 'irnav_dump')
    let s:last_dump = expand('%:p')
  endif
  if empty(a:name)
    return &filetype ==# 'python' ? s:nodes_of_python_line() : s:run('stages', '--changed --ends')
  elseif a:name ==# 'attach'
    return irnav#attach()
  endif
  let position = a:typed =~# '^[^-]' ? [] : s:position_for(a:name)
  if irnav#is_step(a:name)
    call irnav#step(a:name, position, a:typed)
  elseif index(['definition', 'references', 'python'], a:name) >= 0
    call irnav#{a:name}(position, a:typed)
  else
    call irnav#page#open(a:name, position, a:typed)
  endif
endfunction

" a:line is what follows :Irnav. A further argument repeats a step that many times.
function! irnav#command#run(line, ...) abort
  let [name, typed] = matchlist(a:line, '^\s*\(\S*\)\s*\(.*\)')[1:2]
  try
    for _ in range(a:0 && irnav#is_step(name) ? a:1 : 1)
      call s:run(name, typed)
    endfor
  catch /^irnav: /
    redraw
    echohl WarningMsg | echomsg v:exception | echohl None
  endtry
endfunction

function! irnav#command#complete(lead, line, column) abort
  if strpart(a:line, 0, a:column) =~# '^\s*\S\+\s\+\S\+\s'
    return getcompletion(a:lead, 'file')
  endif
  let names = map(copy(s:methods()), 'tr(v:val.name, "_", "-")') + ['attach', 'python']
  return sort(filter(names, 'stridx(v:val, a:lead) == 0'))
endfunction
