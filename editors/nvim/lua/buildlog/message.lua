local M = {}

---@param text string
function M.info(text)
  vim.notify("buildlog: " .. text, vim.log.levels.INFO)
end

--- Not the error level, which would abort the `:edit` during which it is raised.
---@param text string
function M.warn(text)
  vim.notify("buildlog: " .. text, vim.log.levels.WARN)
end

--- For what would otherwise be repeated with every log.
---@param text string
function M.warn_once(text)
  vim.notify_once("buildlog: " .. text, vim.log.levels.WARN)
end

return M
