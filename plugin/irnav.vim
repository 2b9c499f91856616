" A plugin manager puts only the repository's root on 'runtimepath'. The plugin itself is in editors/vim.
if has('nvim')
  finish
endif
let s:plugin = expand('<sfile>:p:h:h') . '/editors/vim'
let &runtimepath .= ',' . escape(s:plugin, ',')
augroup filetypedetect
  execute 'source' fnameescape(s:plugin . '/ftdetect/mindir.vim')
augroup END
execute 'source' fnameescape(s:plugin . '/plugin/irnav.vim')
