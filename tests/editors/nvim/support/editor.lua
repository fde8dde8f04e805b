--- Does in this Neovim what a user does, and reads what they would see.
local check = require("check")
local logs = require("logs")

local M = {}

function M.status()
  return require("buildlog").status()
end

--- Waits for the analysis of the current buffer.
function M.analysed()
  check.eventually(function()
    assert(require("buildlog").summary(), "no summary came")
  end)
end

--- Writes a log, opens it and waits for its analysis.
function M.open(content, name)
  name = name or "build.log"
  logs.write(name, content)
  vim.cmd.edit(vim.fn.fnameescape(name))
  M.analysed()
end

function M.press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "mtx", false)
end

function M.cursor_line()
  return vim.fn.line(".")
end

function M.lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, true)
end

function M.text()
  return table.concat(M.lines(), "\n")
end

--- The diagnostic of the likeliest cause.
function M.cause()
  return vim.iter(vim.diagnostic.get(0)):find(function(diagnostic)
    return vim.tbl_get(diagnostic.user_data.lsp, "data", "rank") == 1
  end)
end

function M.cause_line()
  local cause = M.cause()
  return cause and cause.lnum + 1
end

--- The text that the likeliest cause underlines.
function M.underlined()
  local cause = assert(M.cause(), "there is no cause")
  return vim.api.nvim_buf_get_text(0, cause.lnum, cause.col, cause.end_lnum, cause.end_col, {})[1]
end

function M.is_folded(line)
  return vim.fn.foldclosed(line) ~= -1
end

function M.wait_for_fold(line)
  check.eventually(function()
    assert(M.is_folded(line), ("line %d is not folded"):format(line))
  end)
end

--- The text of the floating windows.
function M.popup()
  local lines = {}
  for _, win in ipairs(vim.api.nvim_list_wins()) do
    if vim.api.nvim_win_get_config(win).relative ~= "" then
      vim.list_extend(lines, vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(win), 0, -1, true))
    end
  end
  return table.concat(lines, "\n")
end

function M.messages()
  return vim.fn.execute("messages")
end

--- The window's "winbar" or "statusline" as it is drawn.
function M.bar(name)
  return vim.api.nvim_eval_statusline(vim.wo[name], { maxwidth = 200 }).str
end

--- The marks on a line, each with the text that it covers.
function M.marks(line)
  local from, to = { line - 1, 0 }, { line - 1, -1 }
  return vim.tbl_map(function(mark)
    local details = mark[4]
    details.text = vim.fn.getline(line):sub(mark[3] + 1, details.end_col or 0)
    return details
  end, vim.api.nvim_buf_get_extmarks(0, -1, from, to, { details = true }))
end

--- The texts on a line that have a highlight group.
function M.highlighted(line, group)
  local texts = vim.tbl_map(function(mark)
    return mark.hl_group == group and mark.text or ""
  end, M.marks(line))
  return table.concat(texts)
end

--- Records from now on how many bytes of log text are sent to the server.
function M.count_sent_bytes()
  local sent = 0
  vim.api.nvim_create_autocmd("LspNotify", {
    callback = function(event)
      local params = event.data.params or {}
      sent = sent + #(vim.tbl_get(params, "textDocument", "text") or "")
      for _, change in ipairs(params.contentChanges or {}) do
        sent = sent + #change.text
      end
    end,
  })
  return function()
    return sent
  end
end

return M
