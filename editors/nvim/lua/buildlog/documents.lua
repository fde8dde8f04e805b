--- The buffers that show a log or a digest, and what the server last said of each.
local M = {}

---@class buildlog.Summary
---@field outcome "passed"|"failed"|"unknown"
---@field verdict string one line of plain text
---@field details string Markdown
---@field lines integer
---@field causes { rank: integer, range: lsp.Range, message: string }[]

---@class buildlog.Document
---@field buf integer
---@field uri string the buffer's own
---@field log_uri string the same, except in a digest
---@field client vim.lsp.Client
---@field from_disk boolean the server reads the log itself
---@field group integer the autocommands that end with the document
---@field on_summary fun()
---@field summary? buildlog.Summary
---@field activity? string what to show until there is a summary
---@field diagnostics? lsp.Diagnostic[]
---@field folds? buildlog.Fold[]
---@field painted? table<integer, true> the blocks of lines whose highlights are up to date
---@field log_lines? (integer|vim.NIL)[] in a digest, the log's 0-based line for each row

---@type table<integer, buildlog.Document>
local by_buffer = {}

---@param document buildlog.Document
function M.add(document)
  by_buffer[document.buf] = document
end

---@param document buildlog.Document
function M.remove(document)
  by_buffer[document.buf] = nil
  vim.api.nvim_del_augroup_by_id(document.group)
end

---@param buf? integer the current buffer for nil or 0
---@return buildlog.Document?
function M.get(buf)
  return by_buffer[(buf or 0) == 0 and vim.api.nvim_get_current_buf() or buf]
end

--- False once the buffer was closed or read again, as it may be by the time an answer comes.
---@param document buildlog.Document
---@return boolean
function M.is_open(document)
  return by_buffer[document.buf] == document
end

---@param document buildlog.Document
---@return boolean
function M.is_digest(document)
  return document.uri ~= document.log_uri
end

---@return buildlog.Document[]
function M.all()
  return vim.tbl_values(by_buffer)
end

---@param client_id integer
---@return buildlog.Document[]
function M.of_client(client_id)
  return vim.tbl_filter(function(document)
    return document.client.id == client_id
  end, M.all())
end

--- Finds documents by a URI from the server, which may escape other characters than Neovim does.
---@param client_id integer
---@param field "uri"|"log_uri"
---@param uri string
---@return buildlog.Document[]
function M.find(client_id, field, uri)
  return vim.tbl_filter(function(document)
    return vim.uri_decode(document[field]) == vim.uri_decode(uri)
  end, M.of_client(client_id))
end

---@param document buildlog.Document
---@return string
function M.status(document)
  return document.summary and document.summary.verdict or document.activity or ""
end

return M
