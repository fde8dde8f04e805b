--- The digest: a short buffer with a log's story, whose rows lead back to the log.
local append = require("buildlog.append")
local client = require("buildlog.client")
local diagnostics = require("buildlog.diagnostics")
local documents = require("buildlog.documents")
local message = require("buildlog.message")
local window = require("buildlog.window")

local M = {}

--- Makes the function that fills a digest. While a log grows faster than its digest is made,
--- one request is under way at a time.
---@param document buildlog.Document
---@return fun()
local function filler(document)
  local busy, outdated = false, false
  local function fill()
    if busy then
      outdated = true
      return
    end
    busy, outdated = true, false
    local params = { uri = document.log_uri, digestUri = document.uri }
    client.request(document, "buildlog/digest", params, function(digest, err)
      busy = false
      if digest then
        document.log_lines = digest.lines
        append.set_lines(
          document.buf,
          0,
          vim.split(digest.text:gsub("\n$", ""), "\n", { plain = true })
        )
        diagnostics.show(document)
      elseif err and not outdated and err.message ~= documents.status(document) then
        message.warn(err.message)
      end
      if outdated then
        fill()
      end
    end)
  end
  return fill
end

--- Shows a buffer in the window that has it, or else in the current one.
---@param buf integer
local function show(buf)
  vim.bo[buf].buflisted = true
  local win = vim.fn.bufwinid(buf)
  if win ~= -1 then
    vim.api.nvim_set_current_win(win)
  else
    vim.cmd("hide buffer " .. buf)
  end
end

---@param log_uri string
---@return string
local function digest_uri(log_uri)
  return (log_uri:gsub("^[^:]*://", "buildlog://"))
end

--- Who knows a digest's log: the server of the buffer that holds it, or else one that reads it.
---@param uri string the digest's
---@return table? source with the fields of a document that tell of its log
local function source_of(uri)
  local log = vim.iter(documents.all()):find(function(document)
    return digest_uri(document.log_uri) == uri and not document.client:is_stopped()
  end)
  if log then
    return log
  end
  local log_uri = uri:gsub("^buildlog", "file")
  local server = client.get(vim.uri_to_fname(log_uri), true)
  return server and { log_uri = log_uri, client = server, from_disk = true }
end

--- Fills a buffer named buildlog://PATH.
---@param buf integer
function M.read(buf)
  local options = vim.bo[buf]
  options.buftype, options.swapfile, options.modeline = "nofile", false, false
  options.modifiable, options.filetype = false, "buildlogdigest"
  local uri = vim.api.nvim_buf_get_name(buf)
  local source = source_of(uri)
  if not source then
    return
  end
  local fill ---@type fun()
  ---@type buildlog.Document
  local document = {
    buf = buf,
    uri = uri,
    log_uri = source.log_uri,
    client = source.client,
    from_disk = source.from_disk,
    summary = source.summary,
    group = vim.api.nvim_create_augroup("buildlog.buffer." .. buf, {}),
    on_summary = function()
      fill()
    end,
  }
  fill = filler(document)
  client.attach(document, function()
    if document.summary then
      fill()
    end
  end)
  window.set_up(document)
  vim.api.nvim_create_autocmd("BufUnload", {
    group = document.group,
    buffer = buf,
    callback = function()
      client.detach(document)
    end,
  })
end

--- Shows a log's digest. The log need not be loaded, and may be compressed.
---@param log_uri string
function M.open(log_uri)
  local buf = vim.fn.bufadd(digest_uri(log_uri))
  local was_loaded = vim.api.nvim_buf_is_loaded(buf)
  show(buf)
  if was_loaded then
    -- The log may have been opened or closed since.
    vim.cmd.edit()
  end
end

--- Goes from the cursor's row of a digest to that line of the log.
---@param document buildlog.Document
function M.go_to_log(document)
  local line = (document.log_lines or {})[vim.fn.line(".")]
  if type(line) ~= "number" then
    return message.info("this row is not a line of the log")
  end
  vim.cmd("normal! m'")
  show(vim.uri_to_bufnr(document.log_uri))
  vim.fn.cursor(line + 1, 1)
  vim.cmd("normal! zvzz")
end

return M
