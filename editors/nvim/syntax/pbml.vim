if exists("b:current_syntax") | finish | endif
let b:current_syntax = "pbml"

syntax keyword pbmlStatement as assert break case continue dec default destroy else emit for goto if in inc is new
syntax keyword pbmlStatement require return set switch vote while
syntax keyword pbmlDeclaration behavior class const enum implements struct
syntax keyword pbmlType boolean float int object string var void
syntax keyword pbmlConstant false null self true world

" These words are special only in their places, which are guessed from their neighbours.
syntax match pbmlDeclaration /\v<(public|hidden|initial|preview|stat|state|effect|device|command|on|event|library|handles|view|option|remembered|unlisted)\ze\s+((to|by|from|in|is|as|for|if)>)@!\K/
syntax match pbmlDeclaration /\v<((enter|exit)\ze\s*\{|when\ze\s*\(|(test|upgrade)\ze\s*")/
syntax match pbmlType /\v<map\ze\s*\</
syntax match pbmlStatement /\v<((add|remove|to|by|from|range|was|order|ask|count|layer)\ze\s+(\k|["([!-])|(percent|survives|instead)>|(vote\s+)@9<=(again|follow|done)>)/

syntax match pbmlNumber /\v<(0[xX][0-9a-fA-F_]+|\d[0-9_]*(\.\d[0-9_]*)?([eE][+-]?\d+)?)>/
syntax region pbmlString start=/"/ end=/"\|$/ contains=pbmlEscape,pbmlValue
syntax match pbmlEscape /\v\\([nt"\\{}]|u\{\x+\})/ contained
syntax region pbmlValue matchgroup=pbmlEscape start=/{/ end=/}\|$/ contained
      \ contains=pbmlValue,pbmlString,pbmlNumber,pbmlStatement,pbmlConstant
syntax match pbmlComment "//.*"
syntax match pbmlDoc "///.*"
syntax region pbmlComment start="/\*" end="\*/"

highlight default link pbmlStatement Statement
highlight default link pbmlDeclaration Structure
highlight default link pbmlType Type
highlight default link pbmlConstant Constant
highlight default link pbmlNumber Number
highlight default link pbmlString String
highlight default link pbmlEscape SpecialChar
highlight default link pbmlComment Comment
highlight default link pbmlDoc SpecialComment
