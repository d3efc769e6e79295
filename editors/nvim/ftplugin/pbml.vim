setlocal commentstring=//\ %s comments=:///,://,s1:/*,mb:*,ex:*/
setlocal expandtab shiftwidth=2 cindent
lua require("pbml").attach(vim.api.nvim_get_current_buf())
