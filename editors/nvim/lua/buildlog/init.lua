--- What a user's configuration may call. See `:help buildlog-api`.
local documents = require("buildlog.documents")

local M = {}

--- The verdict as plain text, or "" for a buffer that is not a log.
---@param buf? integer the current buffer by default
---@return string
function M.status(buf)
  local document = documents.get(buf)
  return document and documents.status(document) or ""
end

--- The server's latest summary of a log.
---@param buf? integer the current buffer by default
---@return buildlog.Summary?
function M.summary(buf)
  local document = documents.get(buf)
  return document and document.summary
end

return M
