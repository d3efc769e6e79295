-- Connects PbML buffers to `pbmlc lsp`. One server serves every world.
local M = {}

---@type integer|nil
local client_id

---@return integer|nil
local function start()
  local program = vim.g.pbml_compiler or "pbmlc"
  if vim.fn.executable(program) == 0 then
    vim.notify_once("PbML: install pbmlc, or set g:pbml_compiler to its path", vim.log.levels.WARN)
    return nil
  end
  local config = { name = "pbml", cmd = { program, "lsp" } }
  -- Before Neovim 0.8 there is only `start_client`.
  return (vim.lsp.start or vim.lsp.start_client)(config)
end

---@param buffer integer
function M.attach(buffer)
  if not (client_id and vim.lsp.get_client_by_id(client_id)) then
    client_id = start()
  end
  if client_id then
    vim.lsp.buf_attach_client(buffer, client_id)
    vim.bo[buffer].omnifunc = "v:lua.vim.lsp.omnifunc"
    vim.bo[buffer].tagfunc = "v:lua.vim.lsp.tagfunc"
  end
end

return M
