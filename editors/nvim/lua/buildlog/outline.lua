--- The log's steps and their problems in the location list, nested and with status and time.
local client = require("buildlog.client")
local message = require("buildlog.message")

local M = {}

local MAX_HEIGHT = 10

---@param symbols lsp.DocumentSymbol[]
---@param depth integer
---@param buf integer
---@param items vim.quickfix.entry[]
local function add_items(symbols, depth, buf, items)
  for _, symbol in ipairs(symbols) do
    local start = symbol.selectionRange.start
    local detail = (symbol.detail or "") ~= "" and (" (%s)"):format(symbol.detail) or ""
    table.insert(items, {
      bufnr = buf,
      lnum = start.line + 1,
      col = start.character + 1,
      text = ("  "):rep(depth) .. symbol.name .. detail,
    })
    add_items(symbol.children or {}, depth + 1, buf, items)
  end
end

--- For 'quickfixtextfunc': the default would repeat the file's name and drop the indentation.
---@param list { winid: integer, id: integer, start_idx: integer, end_idx: integer }
---@return string[]
local function rows(list)
  local items = vim.fn.getloclist(list.winid, { id = list.id, items = true }).items
  return vim.tbl_map(function(item)
    return ("%7d  %s"):format(item.lnum, item.text)
  end, vim.list_slice(items, list.start_idx, list.end_idx))
end

---@param document buildlog.Document
function M.show(document)
  local win = vim.api.nvim_get_current_win()
  local params = { textDocument = { uri = document.log_uri } }
  client.ask(document, "textDocument/documentSymbol", params, function(symbols)
    local items = {}
    add_items(symbols or {}, 0, vim.uri_to_bufnr(document.log_uri), items)
    if #items == 0 then
      message.info("this log has no steps and no problems")
    elseif vim.api.nvim_win_is_valid(win) then
      vim.fn.setloclist(win, {}, " ", { title = "Outline", items = items, quickfixtextfunc = rows })
      vim.api.nvim_set_current_win(win)
      vim.cmd("lopen " .. math.min(#items, MAX_HEIGHT))
      local options = vim.wo[0][0]
      options.number, options.relativenumber, options.wrap = false, false, false
      -- The list's syntax takes everything before a "|" for a file name.
      vim.bo.syntax = ""
    end
  end)
end

return M
