setlocal commentstring=#\ %s
lua require("pbml").attach(vim.api.nvim_get_current_buf())
