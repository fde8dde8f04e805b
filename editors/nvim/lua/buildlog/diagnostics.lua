--- Shows the server's diagnostics. Neovim's own handler copies every line of the buffer each
--- time to convert columns, which takes seconds on a big log. Ours are in bytes already.
local M = {}

---@param document buildlog.Document
function M.show(document)
  local line_count = vim.api.nvim_buf_line_count(document.buf)
  local shown = {}
  for _, diagnostic in ipairs(document.diagnostics or {}) do
    local from, to = diagnostic.range.start, diagnostic.range["end"]
    -- The server may have read further in a growing file than the buffer has.
    if to.line < line_count then
      table.insert(shown, {
        lnum = from.line,
        col = from.character,
        end_lnum = to.line,
        end_col = to.character,
        severity = diagnostic.severity,
        message = diagnostic.message,
        source = diagnostic.source,
        code = diagnostic.code,
        user_data = { lsp = diagnostic },
      })
    end
  end
  vim.diagnostic.set(vim.lsp.diagnostic.get_namespace(document.client.id), document.buf, shown)
end

--- The rule of the gravest problem on a 0-based line of the buffer.
---@param document buildlog.Document
---@param line integer
---@return string?
function M.rule_at(document, line)
  for _, diagnostic in ipairs(document.diagnostics or {}) do
    if diagnostic.range.start.line <= line and line <= diagnostic.range["end"].line then
      return tostring(diagnostic.code)
    end
  end
end

return M
