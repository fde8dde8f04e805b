--- Highlights the lines in sight: tokens, colour codes and, in big logs, the time gaps.
--- Neovim 0.11 asks for a whole buffer's tokens, and 0.12 for a range with all its folded lines.
local client = require("buildlog.client")
local config = require("buildlog.config")
local documents = require("buildlog.documents")
local highlights = require("buildlog.highlights")

local M = {}

local BLOCK_LINES = 64
--- Keeps a line of a million colour codes from stalling the editor.
local MARKS_PER_BLOCK = 10000

local TOKEN_GROUPS = {
  comment = "BuildlogPrefix",
  string = "BuildlogPath",
  logError = "BuildlogError",
  logWarning = "BuildlogWarning",
  logSuccess = "BuildlogSuccess",
}

---@alias buildlog.Mark [integer, integer, vim.api.keyset.set_extmark] line, column and options

--- One kind of highlight: the request for it, and how its answer becomes marks.
---@class buildlog.Layer
---@field method string
---@field namespace integer
---@field marks fun(result: any, document: buildlog.Document, first: integer): buildlog.Mark[]

---@type buildlog.Layer
local tokens = {
  method = "textDocument/semanticTokens/range",
  namespace = vim.api.nvim_create_namespace("buildlog.tokens"),
  marks = function(result, document)
    local types, data = client.token_types[document.client.id], result.data
    local marks, line, column = {}, 0, 0
    for index = 1, #data, 5 do
      line = line + data[index]
      column = (data[index] == 0 and column or 0) + data[index + 1]
      local options = {
        end_col = column + data[index + 2],
        hl_group = TOKEN_GROUPS[types[data[index + 3] + 1]],
        priority = vim.hl.priorities.semantic_tokens,
      }
      table.insert(marks, { line, column, options })
    end
    return marks
  end,
}

---@param range lsp.Range
---@param options vim.api.keyset.set_extmark
---@return buildlog.Mark
local function mark_over(range, options)
  options.end_row, options.end_col = range["end"].line, range["end"].character
  return { range.start.line, range.start.character, options }
end

--- Hides the ^M that Neovim shows at the end of lines when a log mixes CRLF and LF.
---@param buf integer
---@param first integer
---@return buildlog.Mark[]
local function line_end_marks(buf, first)
  local marks = {}
  for index, text in ipairs(vim.api.nvim_buf_get_lines(buf, first, first + BLOCK_LINES, false)) do
    local returns = text:sub(-8):match("\r+$")
    if returns then
      table.insert(
        marks,
        { first + index - 1, #text - #returns, { end_col = #text, conceal = "" } }
      )
    end
  end
  return marks
end

---@type buildlog.Layer
local colors = {
  method = "buildlog/colors",
  namespace = vim.api.nvim_create_namespace("buildlog.colors"),
  marks = function(result, document, first)
    local marks = line_end_marks(document.buf, first)
    for _, range in ipairs(result.hidden) do
      table.insert(marks, mark_over(range, { conceal = "" }))
    end
    for _, span in ipairs(result.colors) do
      local color = span.color ~= vim.NIL and span.color or nil
      local options = {
        hl_group = highlights.for_color(color, span.bold),
        priority = vim.hl.priorities.semantic_tokens + 1,
      }
      table.insert(marks, mark_over(span.range, options))
    end
    return marks
  end,
}

---@type buildlog.Layer
local gaps = {
  method = "textDocument/inlayHint",
  namespace = vim.api.nvim_create_namespace("buildlog.gaps"),
  marks = function(hints)
    return vim.tbl_map(function(hint)
      local text = { { hint.label, "LspInlayHint" }, { " " } }
      local options = { virt_text = text, virt_text_pos = "inline" }
      return { hint.position.line, hint.position.character, options }
    end, hints)
  end,
}

---@param document buildlog.Document
---@param layer buildlog.Layer
---@param first integer 0-based
local function paint_block(document, layer, first)
  local buf = document.buf
  local stop = math.min(first + BLOCK_LINES, vim.api.nvim_buf_line_count(buf))
  local params = {
    uri = document.uri,
    textDocument = { uri = document.uri },
    range = { start = { line = first, character = 0 }, ["end"] = { line = stop, character = 0 } },
  }
  client.request(document, layer.method, params, function(result)
    if not result then
      return
    end
    vim.api.nvim_buf_clear_namespace(buf, layer.namespace, first, stop)
    local marks = layer.marks(result, document, first)
    for _, mark in ipairs(vim.list_slice(marks, 1, MARKS_PER_BLOCK)) do
      local line, column, options = unpack(mark)
      if first <= line and line < stop then
        -- The text may have changed since; the next summary paints it again.
        options.strict = false
        vim.api.nvim_buf_set_extmark(buf, layer.namespace, line, column, options)
      end
    end
  end)
end

--- Paints the blocks that the current window shows and that are not up to date.
---@param document buildlog.Document
local function paint_window(document)
  local row, last = vim.fn.line("w0"), vim.fn.line("w$")
  while row <= last do
    local first = row - 1 - (row - 1) % BLOCK_LINES
    if not document.painted[first] then
      document.painted[first] = true
      paint_block(document, tokens, first)
      paint_block(document, colors, first)
      if document.from_disk and config.get().inlay_hints then
        paint_block(document, gaps, first)
      end
    end
    row = math.max(row, vim.fn.foldclosedend(row)) + 1
  end
end

---@param document buildlog.Document
local function paint_windows(document)
  if not documents.is_open(document) then
    return
  end
  for _, win in ipairs(vim.fn.win_findbuf(document.buf)) do
    vim.api.nvim_win_call(win, function()
      paint_window(document)
    end)
  end
end

--- Paints anew, as the text or its analysis has changed.
---@param document buildlog.Document
function M.refresh(document)
  document.painted = {}
  paint_windows(document)
end

---@param document buildlog.Document
function M.clear(document)
  for _, layer in ipairs({ tokens, colors, gaps }) do
    vim.api.nvim_buf_clear_namespace(document.buf, layer.namespace, 0, -1)
  end
end

--- A 0-based line as it is shown, without its colour codes.
---@param buf integer
---@param line integer
---@return string
function M.visible_text(buf, line)
  local text = vim.api.nvim_buf_get_lines(buf, line, line + 1, false)[1] or ""
  local marks = vim.api.nvim_buf_get_extmarks(
    buf,
    colors.namespace,
    { line, 0 },
    { line, -1 },
    { details = true }
  )
  local pieces, from = {}, 1
  for _, mark in ipairs(marks) do
    local details = assert(mark[4])
    if details.conceal then
      table.insert(pieces, text:sub(from, mark[3]))
      from = details.end_col + 1
    end
  end
  return table.concat(pieces) .. text:sub(from)
end

-- Opening a fold brings lines in sight without any autocommand, so go by redraws.
vim.api.nvim_set_decoration_provider(tokens.namespace, {
  on_win = function(_, _, buf)
    local document = documents.get(buf)
    if document and document.painted then
      vim.schedule(function()
        paint_windows(document)
      end)
    end
    return false
  end,
})

return M
