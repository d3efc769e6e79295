if exists("b:current_syntax") | finish | endif
let b:current_syntax = "pbmlphases"

syntax keyword pbmlphasesMark priority
syntax match pbmlphasesComment "\(#\|//\).*"

highlight default link pbmlphasesMark Keyword
highlight default link pbmlphasesComment Comment
