-- Run by test_neovim.py in a buffer that holds its ship.pbml. Prints what Neovim ends up showing, as JSON.
local seen = { filetype = vim.bo.filetype }

local function await(condition)
  assert(vim.wait(60000, condition, 10), "the server did not answer")
end

local function ask(method, line, character, more)
  local params = vim.tbl_extend("error", more or {}, {
    textDocument = vim.lsp.util.make_text_document_params(),
    position = { line = line, character = character },
  })
  local _, answer = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000)))
  return answer.result
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function colour(line, column)
  return vim.fn.synIDattr(vim.fn.synID(line, column, true), "name")
end

local function session()
  seen.colours = { colour(1, 1), colour(2, 1), colour(3, 1), colour(4, 5), colour(4, 29), colour(4, 34) }

  await(function() return #errors() > 0 end)
  local found = errors()[1]
  seen.error = { found.code, found.lnum, found.col }
  local place = { line = found.lnum, character = 0 }
  local range = { start = place, ["end"] = place }
  local actions = ask("codeAction", 0, 0, { range = range, context = { diagnostics = {} } })
  vim.lsp.util.apply_workspace_edit(actions[1].edit, "utf-16")
  await(function() return #errors() == 0 end)

  seen.hover = ask("hover", 2, 5).contents.value
  vim.lsp.util.apply_workspace_edit(ask("rename", 2, 5, { newName = "armour" }), "utf-16")
  vim.lsp.util.apply_text_edits(ask("formatting", 0, 0), vim.api.nvim_get_current_buf(), "utf-16")
  seen.text = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")

  vim.api.nvim_buf_set_lines(0, 4, 4, true, { "    self." })
  seen.members = vim.tbl_map(function(item) return item.label end, ask("completion", 4, 9).items)
end

seen.failure = select(2, pcall(session))
io.stdout:write(vim.json.encode(seen))
vim.cmd("qall!")
