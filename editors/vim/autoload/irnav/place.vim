" Between the cursor and the program's places, which have a path, a line and a column.

" Vim reads a file that is not valid UTF-8 as Latin-1 or the like, and then counts the converted bytes.
function! s:file_encoding() abort
  return &fileencoding =~# '^\%(utf\|ucs\|$\)' ? &encoding : &fileencoding
endfunction

function! irnav#place#file() abort
  if &modified
    throw 'irnav: this buffer has unsaved changes, and answers come from the file: save it or undo them'
  endif
  let path = &filetype ==# 'netrw' ? b:netrw_curdir : expand('%:p')
  if empty(getftype(path))
    throw 'irnav: open a dump first'
  endif
  return path
endfunction

" FILE:LINE, which means the line's node even if the cursor rests on an operand.
function! irnav#place#statement() abort
  return irnav#place#file() . ':' . line('.')
endfunction

" FILE:LINE:COLUMN, which means the name under the cursor.
function! irnav#place#cursor() abort
  let before = iconv(strpart(getline('.'), 0, col('.') - 1), &encoding, s:file_encoding())
  return irnav#place#statement() . ':' . (len(before) + 1)
endfunction

" A path can come from a dump's text, and Vim would fetch scp://… or expand a backtick.
function! s:can_open(place) abort
  return a:place.path[0] ==# '/' && filereadable(a:place.path)
endfunction

function! irnav#place#jump(place) abort
  if !s:can_open(a:place)
    throw printf('irnav: %s is not a file on this machine', a:place.path)
  endif
  normal! m'
  if a:place.path !=# expand('%:p')
    execute 'silent keepjumps edit' fnameescape(a:place.path)
  endif
  let line = get(a:place, 'line', 1)
  let before = strpart(iconv(getline(line), &encoding, s:file_encoding()), 0, get(a:place, 'column', 1) - 1)
  call cursor(line, len(iconv(before, s:file_encoding(), &encoding)) + 1)
  normal! zv
endfunction

function! irnav#place#set_quickfix(title, places) abort
  call setqflist(map(filter(copy(a:places), 's:can_open(v:val)'),
        \ "{'filename': v:val.path, 'lnum': v:val.line, 'col': get(v:val, 'column', 1), 'text': v:val.text}"))
  call setqflist([], 'a', {'title': 'irnav ' . a:title})
endfunction

function! irnav#place#open_quickfix(title, places) abort
  call irnav#place#set_quickfix(a:title, a:places)
  botright copen
  setlocal wrap linebreak
endfunction
