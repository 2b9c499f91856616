if exists('g:loaded_irnav') || v:version < 800
  finish
endif
let g:loaded_irnav = 1

command! -nargs=* -complete=customlist,irnav#command#complete Irnav call irnav#command#run(<q-args>)

augroup irnav
  autocmd!
  " The keys must not depend on `filetype plugin on`, which a server's vimrc often lacks.
  autocmd FileType mindir call irnav#attach()
  autocmd BufRead *.mlir,*.log,*.txt if irnav#detect#is_mlir_dump() | call irnav#attach() | endif
augroup END
