" The keys of a dump, and the questions that end in a jump.
let s:KEYS = {
      \ 'gd': 'definition', 'grr': 'references', 'K': 'describe --brief',
      \ ']s': 'next-stage', '[s': 'previous-stage', ']S': 'next-stage --adjacent', '[S': 'previous-stage --adjacent',
      \ ']h': 'next-change', '[h': 'previous-change',
      \ '<LocalLeader>s': 'stages --changed --ends', '<LocalLeader>c': 'show', '<LocalLeader>d': 'diff',
      \ '<LocalLeader>h': 'history', '<LocalLeader>t': 'trace', '<LocalLeader>r': 'elsewhere',
      \ '<LocalLeader>p': 'python', '<LocalLeader>e': 'explain', '<LocalLeader>v': 'verify',
      \ }
let s:NO_STEP = {
      \ 'next-stage': 'no later stage differs', 'previous-stage': 'no earlier stage differs',
      \ 'next-change': 'no later stage changes it', 'previous-change': 'no earlier stage changes it',
      \ 'follow': 'it does not lead to that stage', 'elsewhere': 'no other rank or run was found: name one with --in',
      \ }

" Leaves alone any key that is already mapped in this buffer.
function! irnav#attach() abort
  " A dump quotes other people's strings and comments.
  setlocal nomodeline
  let b:irnav_dump = 1
  for [key, words] in get(g:, 'irnav_mappings', 1) ? items(s:KEYS) : []
    if !get(maparg(key, 'n', 0, 1), 'buffer')
      execute printf('nnoremap <buffer> <silent> %s :<C-u>call irnav#command#run(%s, v:count1)<CR>', key, string(words))
    endif
  endfor
endfunction

function! irnav#definition(position, typed) abort
  let found = irnav#program#ask(['definition'] + a:position, a:typed)
  if empty(found)
    throw 'irnav: this file has no definition for what is under the cursor'
  elseif len(found) == 1
    call irnav#place#jump(found[0])
  else
    call irnav#place#open_quickfix('definitions', found)
  endif
endfunction

function! irnav#references(position, typed) abort
  let found = irnav#program#ask(['references'] + a:position, a:typed)
  if empty(found)
    throw 'irnav: no uses found'
  endif
  call irnav#place#open_quickfix('references', found)
endfunction

" Goes to the user's own Python line, or else to the innermost frame.
function! irnav#python(position, typed) abort
  let frames = irnav#program#ask(['source'] + a:position, a:typed)
  if empty(frames)
    throw 'irnav: the dump gives no source line for this node'
  endif
  call irnav#place#jump(get(filter(copy(frames), 'v:val.user'), 0, frames[0]))
endfunction

function! irnav#is_step(name) abort
  return has_key(s:NO_STEP, a:name)
endfunction

" Goes to the node's counterpart. If it has several, they are in the quickfix list.
function! irnav#step(name, position, typed) abort
  let matches = irnav#program#ask([a:name] + a:position, a:typed)
  if empty(matches)
    throw 'irnav: no node is here, or ' . s:NO_STEP[a:name]
  elseif a:name ==# 'elsewhere' && len(matches) > 1
    return irnav#place#open_quickfix(a:name,
          \ map(matches, 'extend(v:val, {"text": v:val.where . ": " . v:val.relation . "  " . v:val.text})'))
  endif
  let match = matches[0]
  call irnav#place#jump(match)
  let parts = [join([match.relation] + get(match, 'what', [])), get(match, 'stage', expand('%:t'))]
  if len(matches) > 1
    call irnav#place#set_quickfix('matches', matches)
    let parts[0] .= printf(', 1 of %d (:cnext)', len(matches))
  endif
  " A message wider than the screen would wait for Enter, so the evidence is given only where it fits.
  let with_evidence = join(parts + [get(match, 'evidence', '')], ' | ')
  redraw
  echomsg strdisplaywidth(with_evidence) < &columns - 12 ? with_evidence : join(parts, ' | ')
endfunction
