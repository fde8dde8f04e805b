--- Shows the server's diagnostics. Neovim's own handler copies every line of the buffer each
--- time to convert columns, which takes seconds on a big log. Ours are in bytes already.
local M = {}

--- Stands for the list of a buffer's lines, and fetches only those that are looked at.
---@param buf integer
---@return userdata
local function lines_on_demand(buf)
  -- In LuaJIT only userdata can have a length of its own.
  local lines = newproxy(true)
  getmetatable(lines).__len = function()
    return vim.api.nvim_buf_line_count(buf)
  end
  getmetatable(lines).__index = function(_, row)
    return vim.api.nvim_buf_get_lines(buf, row - 1, row, false)[1]
  end
  return lines
end

--- `vim.diagnostic.set` for a big buffer. In Neovim 0.12 it too copies the buffer, to measure a
--- few lines: two seconds on 500 MB, with every update of a growing log. There is no option
--- against that, so that one call of that one module is answered with a stand-in.
---@param namespace integer
---@param buf integer
---@param diagnostics table[]
local function set_without_copy(namespace, buf, diagnostics)
  local api = vim.api --[[@as table]]
  local get_lines, module = api.nvim_buf_get_lines, debug.getinfo(vim.diagnostic.set, "S").source
  api.nvim_buf_get_lines = function(of, from, to, strict)
    if of == buf and from == 0 and to == -1 and debug.getinfo(2, "S").source == module then
      return lines_on_demand(buf)
    end
    return get_lines(of, from, to, strict)
  end
  local ok = pcall(vim.diagnostic.set, namespace, buf, diagnostics)
  api.nvim_buf_get_lines = get_lines
  if not ok then
    -- A later Neovim may want more of the list than the stand-in gives.
    vim.diagnostic.set(namespace, buf, diagnostics)
  end
end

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
  local set = document.from_disk and set_without_copy or vim.diagnostic.set
  set(vim.lsp.diagnostic.get_namespace(document.client.id), document.buf, shown)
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
