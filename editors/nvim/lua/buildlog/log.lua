--- The life of a buffer that holds a log.
local client = require("buildlog.client")
local config = require("buildlog.config")
local diagnostics = require("buildlog.diagnostics")
local documents = require("buildlog.documents")
local folds = require("buildlog.folds")
local follow = require("buildlog.follow")
local paint = require("buildlog.paint")
local window = require("buildlog.window")

local M = {}

---@param document buildlog.Document
local function refresh(document)
  if document.summary then
    folds.refresh(document, function()
      paint.refresh(document)
    end)
  end
end

--- The buffer's file, which need not exist yet.
---@param buf integer
---@return string?
local function path_of(buf)
  local is_file = vim.bo[buf].buftype == "" and vim.startswith(vim.uri_from_bufnr(buf), "file:")
  return is_file and vim.api.nvim_buf_get_name(buf) or nil
end

--- Sending a big buffer would block the editor, and a binary one may not be UTF-8.
---@param buf integer
---@param path? string
---@return boolean
local function should_read_from_disk(buf, path)
  local bytes = vim.api.nvim_buf_get_offset(buf, vim.api.nvim_buf_line_count(buf))
  return (bytes > config.get().big_log_bytes or vim.bo[buf].binary)
    and vim.fn.filereadable(path or "") == 1
end

---@param document buildlog.Document
local function watch_buffer(document)
  local function on(events, callback)
    local options = { group = document.group, buffer = document.buf, callback = callback }
    vim.api.nvim_create_autocmd(events, options)
  end
  on("BufWinEnter", function()
    refresh(document)
  end)
  on({ "BufUnload", "BufFilePre" }, function()
    folds.remember(document)
    client.detach(document)
  end)
end

--- Treats a buffer as a log. Does nothing if it is treated so already.
---@param buf integer
function M.start(buf)
  -- A log is a stranger's text, and "sh: vim: not found" would be taken for a modeline.
  vim.bo[buf].modeline = false
  local old = documents.get(buf)
  if old and not old.client:is_stopped() then
    return
  elseif old then
    folds.remember(old)
    client.detach(old)
  end
  if vim.api.nvim_buf_get_name(buf) == "" then
    -- The protocol knows a document by its name alone.
    vim.api.nvim_buf_set_name(buf, "untitled://log-" .. buf)
  end
  local path = path_of(buf)
  local from_disk = should_read_from_disk(buf, path)
  local server = client.get(path, from_disk)
  if not server then
    return
  end
  if vim.bo[buf].fixendofline and not vim.bo[buf].binary then
    -- Neovim describes each change as if the last line had its end, so send it with one.
    -- With 'fixendofline' this makes no difference to what is written.
    vim.bo[buf].endofline = true
  end

  local uri = vim.uri_from_bufnr(buf)
  local document ---@type buildlog.Document
  document = {
    buf = buf,
    uri = uri,
    log_uri = uri,
    client = server,
    from_disk = from_disk,
    group = vim.api.nvim_create_augroup("buildlog.buffer." .. buf, {}),
    on_summary = function()
      refresh(document)
    end,
  }
  vim.b[buf].buildlog_started = true
  client.attach(document, function()
    if config.get().inlay_hints and not from_disk then
      vim.lsp.inlay_hint.enable(true, { bufnr = buf })
    end
  end)
  watch_buffer(document)
  window.set_up(document)
  if path and config.get().follow then
    follow.start(document, function()
      -- The server follows such a file too, and may have told of these lines already.
      if from_disk then
        diagnostics.show(document)
        refresh(document)
      end
    end)
  end
end

--- Makes a log an ordinary buffer again.
---@param document buildlog.Document
function M.stop(document)
  vim.b[document.buf].buildlog_started = nil
  client.detach(document)
  folds.clear(document)
  paint.clear(document)
  window.restore(document)
  vim.api.nvim_buf_call(document.buf, function()
    vim.cmd("set autoread<")
  end)
end

return M
