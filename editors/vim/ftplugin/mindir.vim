if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal commentstring=#\ %s comments=:#
" With % in a word, * finds %14 and not every 14. Type lines reach 100,000 characters, so nothing wraps.
setlocal iskeyword+=% nowrap
let b:undo_ftplugin = 'setlocal commentstring< comments< iskeyword< wrap< foldmethod< foldexpr< foldlevel< foldtext<'

" Vim evaluates the expression for every line at once, which would delay the opening of a large dump.
if get(g:, 'irnav_fold_frames', 1) && line('$') <= 50000
  setlocal foldmethod=expr foldlevel=0
  let &l:foldexpr = 'getline(v:lnum) =~# ''^ *# \+\%(- \|inlined:\)\=In file '''
  let &l:foldtext = 'repeat(" ", indent(v:foldstart)) . "# " . (v:foldend - v:foldstart + 1) . " frames "'
endif
call irnav#attach()
