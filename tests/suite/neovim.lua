-- What a person does in Neovim, in the folder that `language_server.rs` sets up.
-- luacheck: globals vim

local function expect(found, wanted)
  assert(vim.deep_equal(found, wanted), vim.inspect(found) .. " is not " .. vim.inspect(wanted))
end

-- Each underlined text, by line.
local function await_underlined(buffer, wanted)
  local found
  vim.wait(30000, function()
    found = {}
    for _, it in ipairs(vim.diagnostic.get(buffer)) do
      local line = vim.api.nvim_buf_get_lines(buffer, it.lnum, it.lnum + 1, false)[1] or ""
      found[it.lnum + 1] = line:sub(it.col + 1, it.end_col)
    end
    return vim.deep_equal(found, wanted)
  end, 10)
  expect(found, wanted)
end

local function ask(method, line, column)
  vim.api.nvim_win_set_cursor(0, { line, column })
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  local _, reply = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 30000)))
  return reply.result
end

-- Goes to the definition, and returns the line there.
local function jump(line, column)
  local from = vim.api.nvim_get_current_buf()
  vim.api.nvim_win_set_cursor(0, { line, column })
  vim.lsp.buf.definition()
  assert(vim.wait(30000, function() return vim.api.nvim_get_current_buf() ~= from end, 10))
  return vim.api.nvim_get_current_line()
end

vim.o.virtualedit = "onemore"
vim.cmd.edit("model.cp")
local model = vim.api.nvim_get_current_buf()
await_underlined(model, { [4] = "frist", [6] = "(" })

assert(ask("hover", 5, 2).contents.value:find("They differ by one", 1, true))
local help = ask("signatureHelp", 5, 16)
expect({ help.signatures[1].label, help.activeParameter }, { "next_to(a, b)", 1 })
local labels = vim.tbl_map(function(it) return it.label end, ask("completion", 6, 9))
assert(vim.list_contains(labels, "second") and vim.list_contains(labels, "all_different"))

vim.api.nvim_buf_set_lines(model, 3, -1, true, { "next_to(first, second)", "pairs([1]) = []" })
await_underlined(model, {})
assert(jump(5, 0):find("^def pairs%(list%)"))

-- A change to a library counts before it is saved.
vim.api.nvim_set_current_buf(model)
expect(jump(4, 0), "def next_to(a, b) = abs(a - b) = 1")
vim.api.nvim_set_current_line("def beside(a, b) = abs(a - b) = 1")
await_underlined(model, { [4] = "next_to" })

print("all served")
