" A window that shows a subcommand's text. Enter goes to the place that a line names.

" A line names FILE:LINE[:COLUMN], or a dump's file alone, or starts with a line number of the dump.
function! s:place_in(text) abort
  let number = matchstr(a:text, '\v^\s*\zs\d+\ze%( |$)')
  let rests = [a:text]
  " A path may hold spaces, so it may start at any word.
  while rests[-1] =~# '\s\S'
    call add(rests, matchstr(rests[-1], '\s\zs\S.*'))
  endwhile
  for rest in rests
    let [path, line, column] = matchlist(rest, '\v^(.{-})%(:(\d+)%(:(\d+))?%(:|\s|$)|  |$)')[1:3]
    let path = path[0] ==# '/' ? path : b:irnav_page.folder . '/' . path
    if filereadable(path) && (empty(number) || b:irnav_page.name ==# 'stages')
      return {'path': simplify(path), 'line': max([str2nr(line), 1]), 'column': max([str2nr(column), 1])}
    endif
  endfor
  return empty(number) ? {} : {'path': b:irnav_page.dump, 'line': str2nr(number)}
endfunction

" The program says where a line leads. Its text is the guide only where it does not.
function! s:target_of(line) abort
  let named = matchlist(get(b:irnav_page.places, a:line - 1, ''), '\v^(/.*):(\d+):(\d+)$')
  return empty(named) ? s:place_in(getline(a:line)) : {'path': named[1], 'line': str2nr(named[2]), 'column': str2nr(named[3])}
endfunction

function! s:go() abort
  let [page, place] = [b:irnav_page, s:target_of(line('.'))]
  if empty(place) || !filereadable(place.path)
    echomsg 'irnav: this line leads nowhere'
    return
  elseif !win_gotoid(page.origin)
    aboveleft new
  endif
  " From the list of stages, the cursor stays on its node if that has a counterpart there.
  if page.name ==# 'stages' && get(b:, 'irnav_dump')
    let before = getcurpos() + [bufnr('')]
    call irnav#command#run('follow --to ' . shellescape(place.path . ':' . place.line))
    if before != getcurpos() + [bufnr('')]
      return
    endif
  endif
  call irnav#place#jump(place)
endfunction

function! irnav#page#open(name, position, typed) abort
  let [lines, warnings] = irnav#program#run([a:name] + a:position + ['--places'], a:typed)
  if empty(lines)
    throw join(['irnav: ' . a:name . ' found nothing'] + warnings, '. ')
  endif
  let page = get(b:, 'irnav_page', {'origin': win_getid(), 'dump': expand('%:p')})
  let page = extend({'name': a:name, 'folder': getcwd()}, page, 'keep')
  let page.places = map(copy(lines), 'matchstr(v:val, ''^[^\t]*\ze\t'')')
  call map(lines, 'strpart(v:val, stridx(v:val, "\t") + 1)')
  let cursor_line = line('.')
  for win in filter(range(winnr('$'), 1, -1), '!empty(getbufvar(winbufnr(v:val), "irnav_page")) && winnr("$") > 1')
    execute win 'close'
  endfor
  execute 'botright' min([len(lines + warnings) + 1, &lines / 2]) 'new'
  setlocal buftype=nofile bufhidden=wipe noswapfile nobuflisted nomodeline nonumber linebreak breakindent
  let &l:wrap = a:name !=# 'show'
  let &l:statusline = ' irnav %{b:irnav_page.name}%=<CR> go   q close '
  let b:irnav_page = page
  call setline(1, lines + warnings)
  setlocal nomodifiable syntax=mindir
  nnoremap <buffer> <silent> <CR> :call <SID>go()<CR>
  nnoremap <buffer> <silent> <nowait> q :close<CR>
  if a:name ==# 'show'
    let rows = filter(range(1, len(lines)), 'lines[v:val - 1] =~# ''^\s*\d'' && str2nr(lines[v:val - 1]) <= cursor_line')
    call cursor(get(rows, -1, 1), 1)
  endif
endfunction
