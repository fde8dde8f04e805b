--- The server's folds as manual folds. A 'foldexpr' is run for every line, which takes half a
--- minute on two million of them; manual folds cost by their number alone.
local client = require("buildlog.client")
local config = require("buildlog.config")
local documents = require("buildlog.documents")
local paint = require("buildlog.paint")

local M = {}

local LIMIT = 5000

--- Holds a mark over each fold, which moves with it when the user edits the log.
local namespace = vim.api.nvim_create_namespace("buildlog.folds")

---@class buildlog.Fold
---@field first integer 1-based
---@field last integer
---@field label string
---@field closed boolean unless the user decides otherwise
---@field twins integer how many folds around it begin on the same line

--- A fold that the user has opened or closed. Its text tells it from a fold of the next build.
---@class buildlog.Choice
---@field first integer
---@field twins integer
---@field text string
---@field closed boolean

---@param document buildlog.Document
local function move_with_edits(document)
  local marks = vim.api.nvim_buf_get_extmarks(document.buf, namespace, 0, -1, { details = true })
  for _, mark in ipairs(marks) do
    local fold = document.folds[mark[1]]
    fold.first, fold.last = mark[2] + 1, assert(mark[4]).end_row + 1
  end
end

---@param row integer
---@return string
local function text_at(row)
  return vim.fn.sha256(vim.fn.strpart(vim.fn.getline(row), 0, 200))
end

--- Whether a fold is closed in the current window; nil if it is not there or not in sight.
---@param fold buildlog.Fold
---@return boolean?
local function is_closed(fold)
  if vim.fn.foldlevel(fold.first) == 0 then
    return nil
  end
  local first, last = vim.fn.foldclosed(fold.first), vim.fn.foldclosedend(fold.first)
  if first == -1 or (first == fold.first and last < fold.last) then
    return false
  end
  return (first == fold.first and last == fold.last) or nil
end

--- Notes in each window what the user has opened or closed there.
---@param document buildlog.Document
function M.remember(document)
  if not document.folds then
    return
  end
  move_with_edits(document)
  for _, win in ipairs(vim.fn.win_findbuf(document.buf)) do
    vim.api.nvim_win_call(win, function()
      local choices = {}
      for _, fold in ipairs(vim.wo.foldenable and document.folds or {}) do
        if is_closed(fold) == not fold.closed then
          table.insert(choices, {
            first = fold.first,
            twins = fold.twins,
            text = text_at(fold.first),
            closed = not fold.closed,
          })
        end
      end
      vim.w.buildlog_choices = choices
    end)
  end
end

--- Which of the folds to leave open in the current window, against or by their default.
---@param folds buildlog.Fold[]
---@return table<buildlog.Fold, boolean>
local function decide_open(folds)
  local chosen = {} ---@type table<string, boolean>
  local in_sight = {} ---@type integer[] rows that no new fold may hide
  for _, choice in ipairs(vim.w.buildlog_choices or {}) do
    ---@cast choice buildlog.Choice
    if text_at(choice.first) == choice.text then
      chosen[choice.first .. ":" .. choice.twins] = choice.closed
      if not choice.closed then
        table.insert(in_sight, choice.first + 1)
      end
    end
  end
  -- On the last line the user is watching the log grow, not reading that line.
  local cursor = vim.fn.line(".")
  if cursor < vim.fn.line("$") and vim.fn.foldclosed(cursor) == -1 then
    table.insert(in_sight, cursor)
  end
  table.sort(in_sight)

  local open, next_row = {}, 1
  for _, fold in ipairs(folds) do
    while in_sight[next_row] and in_sight[next_row] <= fold.first do
      next_row = next_row + 1
    end
    local closed = chosen[fold.first .. ":" .. fold.twins]
    if closed == nil then
      closed = fold.closed and (in_sight[next_row] or math.huge) > fold.last
    end
    open[fold] = not closed
  end
  return open
end

--- Replaces the folds of the current window.
---@param folds buildlog.Fold[] outer ones first
local function lay(folds)
  -- Diff mode, or the user, may have taken the window's folds over.
  if vim.wo.foldmethod ~= "manual" then
    return
  end
  local open = decide_open(folds)
  local view, enabled = vim.fn.winsaveview(), vim.wo.foldenable
  -- From the inside out, so that :foldopen meets the fold that was just made.
  local commands = { "normal! zE" }
  for index = #folds, 1, -1 do
    local fold = folds[index]
    table.insert(commands, ("%d,%dfold"):format(fold.first, fold.last))
    if open[fold] then
      table.insert(commands, fold.first .. "foldopen")
    end
  end
  vim.wo[0][0].foldenable = true
  vim.cmd(table.concat(commands, "\n"))
  vim.wo[0][0].foldenable = enabled
  vim.fn.winrestview(view)
end

---@param document buildlog.Document
---@param answer { startLine: integer, endLine: integer, label: string, collapsed: boolean }[]
local function replace(document, answer)
  local buf = document.buf
  local line_count, close = vim.api.nvim_buf_line_count(buf), config.get().close_folds
  M.remember(document)
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  local folds = {} ---@type buildlog.Fold[]
  for _, given in ipairs(answer) do
    local first, last = given.startLine + 1, math.min(given.endLine + 1, line_count)
    if first < last then
      local before = folds[#folds]
      table.insert(folds, {
        first = first,
        last = last,
        label = given.label,
        closed = close and given.collapsed,
        twins = before and before.first == first and before.twins + 1 or 0,
      })
      vim.api.nvim_buf_set_extmark(
        buf,
        namespace,
        first - 1,
        0,
        { id = #folds, end_row = last - 1 }
      )
    end
  end
  document.folds = folds
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    vim.api.nvim_win_call(win, function()
      lay(folds)
    end)
  end
end

--- Asks for the folds and lays them in every window of the log.
---@param document buildlog.Document
---@param on_done fun()
function M.refresh(document, on_done)
  local params = { uri = document.uri, limit = LIMIT }
  client.request(document, "buildlog/folds", params, function(result)
    -- A hidden buffer keeps its old folds, and with them the user's choices, until it is shown.
    if result and #vim.fn.win_findbuf(document.buf) > 0 then
      replace(document, result.folds)
    end
    on_done()
  end)
end

--- Takes the folds away.
---@param document buildlog.Document
function M.clear(document)
  vim.api.nvim_buf_clear_namespace(document.buf, namespace, 0, -1)
  for _, win in ipairs(vim.fn.win_findbuf(document.buf)) do
    vim.api.nvim_win_call(win, function()
      lay({})
    end)
  end
end

---@param first integer
---@param last integer
---@return string?
local function label_of(first, last)
  local document = documents.get()
  local row = { first - 1, 0 }
  local marks = vim.api.nvim_buf_get_extmarks(
    0,
    namespace,
    row,
    { first - 1, -1 },
    { details = true }
  )
  for _, mark in ipairs(document and marks or {}) do
    if assert(mark[4]).end_row == last - 1 then
      return assert(document).folds[mark[1]].label
    end
  end
end

--- For 'foldtext': as much of the first line as leaves room for the label.
---@return [string, string][]
function M.text()
  local first, last = vim.v.foldstart, vim.v.foldend
  local label = " ▸ " .. (label_of(first, last) or ("%d lines"):format(last - first + 1))
  local window = vim.fn.getwininfo(vim.api.nvim_get_current_win())[1]
  local room = math.max(window.width - window.textoff - vim.fn.strdisplaywidth(label), 1)
  -- What follows the last CR is what a terminal would have left on the screen.
  local line = paint.visible_text(0, first - 1):sub(1, 4096):gsub("[%s%z]+$", "")
  line = line:gsub(".*\r", ""):gsub("[%c%z]", " ")
  if vim.fn.strdisplaywidth(line) > room then
    line = vim.fn.matchstr(line, ([[^.*\%%<%dv]]):format(room + 1)) .. "…"
  end
  return { { line, "Folded" }, { label, "BuildlogFoldLabel" } }
end

return M
