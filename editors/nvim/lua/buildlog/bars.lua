--- The verdict in the window bar and the statusline.
local documents = require("buildlog.documents")

local M = {}

-- The verdict quotes the log, so it goes through %{}, whose result is not read as items.
local VERDICT = "%%{v:lua.require'buildlog.bars'.verdict(%s)}"
--- What Neovim 0.11 draws for an empty 'statusline'.
local PLAIN_STATUSLINE = "%<%f %h%w%m%r %=%-14.(%l,%c%V%) %P"
--- Columns for the statusline's flags, counts of diagnostics and ruler.
local STATUSLINE_ITEMS_WIDTH = 40
--- The key is named only where the verdict keeps this many columns, or all that it needs.
local VERDICT_WIDTH = 70

local OUTCOME_GROUPS = { failed = "BuildlogFailed", passed = "BuildlogPassed" }

M.WINBAR = "%{%v:lua.require'buildlog.bars'.winbar()%}"

--- The verdict, cut to the window's width less `reserved`. It keeps its outcome and its line.
---@param reserved integer
---@return string
function M.verdict(reserved)
  local document = documents.get()
  local verdict = document and documents.status(document) or ""
  local width = vim.api.nvim_win_get_width(0) - reserved
  if vim.fn.strwidth(verdict) <= width then
    return verdict
  end
  local ending = "…" .. (verdict:match(" %(line %d+%)$") or "")
  local start = vim.fn.matchstr(verdict, ([[^.*\%%<%dv]]):format(math.max(width - #ending + 4, 2)))
  local outcome = verdict:match("^[^:]*")
  return #start > #outcome and start .. ending or outcome
end

--- For 'winbar': the verdict in the colour of the outcome, and how to get to the cause.
---@return string
function M.winbar()
  local document = documents.get()
  if not document then
    return ""
  end
  local summary = document.summary
  local group = summary and OUTCOME_GROUPS[summary.outcome] or "BuildlogUnknown"
  local advice = ""
  if summary and #summary.causes > 0 then
    local key = vim.fn.maparg("]e", "n") == "<Cmd>Buildlog next<CR>" and "]e" or ":Buildlog next"
    advice = ("  %s: go to the cause "):format(key)
  end
  local wanted = math.min(vim.fn.strwidth(documents.status(document)), VERDICT_WIDTH)
  if wanted + #advice >= vim.api.nvim_win_get_width(0) then
    advice = ""
  end
  local verdict = VERDICT:format(#advice + 1)
  return ("%%#%s# %s%%<%%*%%=%%#BuildlogPrefix#%s"):format(group, verdict, advice)
end

--- Neovim's default 'statusline' with the verdict in the room that the file's name leaves.
---@return string
function M.statusline()
  local plain = vim.go.statusline ~= "" and vim.go.statusline or PLAIN_STATUSLINE
  local verdict = VERDICT:format("strwidth(bufname()) + " .. STATUSLINE_ITEMS_WIDTH)
  return (plain:gsub("%%=", function(separator)
    return verdict .. " " .. separator
  end, 1))
end

return M
