autocmd BufRead,BufNewFile *.[pP][bB][mM][lL] set filetype=pbml
autocmd BufRead,BufNewFile *.phases set filetype=pbmlphases
