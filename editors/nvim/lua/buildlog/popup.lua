--- Tidies the Markdown in a log's floating windows. Neovim shows the backslashes that keep log
--- text from acting as Markdown, and wraps lines at the length of link targets that it hides.
local M = {}

local namespace = vim.api.nvim_create_namespace("buildlog.popup")

--- The server puts this after "@", and Neovim draws it as <2060>.
local WORD_JOINER = "\u{2060}"
local QUERY = "(backslash_escape) @escape (inline_link) @link"

--- The ranges of escapes and links, last first, so that editing one leaves the next in place.
---@param buf integer
---@return { kind: string, range: integer[] }[]
local function markup(buf)
  local query, found = vim.treesitter.query.parse("markdown_inline", QUERY), {}
  local parser = assert(vim.treesitter.get_parser(buf, "markdown"))
  parser:parse(true)
  parser:for_each_tree(function(tree, language)
    if language:lang() == "markdown_inline" then
      for id, node in query:iter_captures(tree:root(), buf) do
        table.insert(found, { kind = query.captures[id], range = { node:range() } })
      end
    end
  end)
  table.sort(found, function(a, b)
    return a.range[1] > b.range[1] or (a.range[1] == b.range[1] and a.range[2] > b.range[2])
  end)
  return found
end

--- Wraps between words, and adds the rows that this takes: Neovim sizes the window without them.
---@param win integer
local function wrap_words(win)
  vim.wo[win].linebreak = false
  local before = vim.api.nvim_win_text_height(win, {}).all
  vim.wo[win].linebreak = true
  local added = vim.api.nvim_win_text_height(win, {}).all - before
  vim.api.nvim_win_set_height(win, vim.api.nvim_win_get_height(win) + added)
end

---@param win integer a floating window with Markdown
function M.tidy(win)
  local buf = vim.api.nvim_win_get_buf(win)
  vim.bo[buf].modifiable = true
  local lines = vim.tbl_map(function(line)
    return (line:gsub(WORD_JOINER, ""))
  end, vim.api.nvim_buf_get_lines(buf, 0, -1, true))
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, lines)
  for _, item in ipairs(markup(buf)) do
    local row, column, end_row, end_column = unpack(item.range)
    if item.kind == "escape" then
      local options = { end_col = column + 1, conceal = "" }
      vim.api.nvim_buf_set_extmark(buf, namespace, row, column, options)
    else
      local text = lines[row + 1]:match("^%[(.-)%]", column + 1)
      vim.api.nvim_buf_set_text(buf, row, column, end_row, end_column, { text })
    end
  end
  vim.bo[buf].modifiable = false
  wrap_words(win)
end

return M
