" Runs the irnav program. A problem is thrown as a text that starts with "irnav: ".
let s:plugin = expand('<sfile>:p:h:h:h')

function! s:path() abort
  let beside = [s:plugin . '/bin/irnav', fnamemodify(s:plugin, ':h:h') . '/build/irnav']
  for candidate in exists('g:irnav_program') ? [g:irnav_program] : ['irnav'] + beside
    if executable(candidate)
      return candidate
    endif
  endfor
  throw 'irnav: the program was not found: put it on PATH, or set g:irnav_program'
endfunction

" Returns the lines of output, and of warnings. a:typed is what the user typed, and goes to the shell as it is.
function! irnav#program#run(words, typed) abort
  let errors = tempname()
  let command = join(map([s:path()] + a:words, 'shellescape(v:val)') + [a:typed, '2>' . shellescape(errors)])
  silent let output = systemlist(command)
  let warnings = filereadable(errors) ? readfile(errors) : []
  call delete(errors)
  if v:shell_error != 0 && v:shell_error != 1
    throw 'irnav: ' . (empty(warnings) ? 'the program was stopped' : substitute(join(warnings), '^irnav: ', '', ''))
  endif
  return [output, filter(warnings, 'v:val !=# "irnav: nothing found"')]
endfunction

" Returns a subcommand's result as Vim data.
function! irnav#program#ask(words, ...) abort
  return json_decode(join(irnav#program#run(a:words + ['--json'], a:0 ? a:1 : '')[0]))
endfunction
