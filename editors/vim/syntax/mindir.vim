" Every item ends with its line. Dumps escape nothing, so an open quote or bracket must not spread.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'mindir'
syntax sync maxlines=1

" Where two items start in the same column, the later one wins.
syntax match mindirNumber /\v<%(I|U|F|BF)\d+\([0-9a-z.+-]+\)|-?<\d+%(\.\d*)?%([eE][+-]?\d+)?>/
syntax match mindirConstant /\v<%([Tt]rue|[Ff]alse|None|NoShape)>|<Bool\([01]\)/
syntax match mindirString /"[^"]*"/
syntax match mindirKey /\v%([{[]|, )@2<=\h[0-9A-Za-z_ ]*\ze%(: |\=)/
syntax match mindirLabel /\<[a-z_]\+_attrs:/
syntax match mindirType /\v\<@1<=\a\w*%(\[[^<> ]*\])?|<%(Tensor|[UI]O?Monad|U?Int\d+|B?Float\d+)>/
syntax match mindirOperator /\v%(\= )@2<=%(\a+::)?[^ (){}[\]:@$%]+\ze[({[]/
syntax match mindirNode /%\d\+/
syntax match mindirParameter /\v\%para[^ ,():]*|\$\([^ ()]+\)/
syntax match mindirGraph /\v\@%([^ ,()[\]{}]|\[[^ ,()[\]{}]*\])+|<fg_\d+/
syntax match mindirSetting /\v^\h[0-9A-Za-z_. -]*:\ze%( |$)/
syntax match mindirKeyword /\v^%(subgraph%( attr:| instance:)?|funcgraph|jit config)|<call\ze \@/
syntax match mindirKeyword /\v^\s*\zs%(Primitive%(Py)?::)?[Rr]eturn\ze[({[]/
syntax match mindirComment /\v%(^|\s@1<=)#.*/
syntax match mindirHeading /^- \u[^:]*:.*/
syntax match mindirFailure /#-\+>.*/

highlight default link mindirNumber Number
highlight default link mindirConstant Constant
highlight default link mindirString String
highlight default link mindirKey Label
highlight default link mindirSetting Label
highlight default link mindirLabel PreProc
highlight default link mindirType Type
highlight default link mindirOperator Function
highlight default link mindirNode Identifier
highlight default link mindirParameter Special
highlight default link mindirGraph Function
highlight default link mindirKeyword Keyword
highlight default link mindirComment Comment
highlight default link mindirHeading Title
highlight default link mindirFailure Error
