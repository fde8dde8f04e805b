--- The settings in `vim.g.buildlog`.
local message = require("buildlog.message")

local M = {}

---@class buildlog.Config
---@field server string the name or path of the server's binary
---@field close_folds boolean
---@field follow boolean
---@field inlay_hints boolean
---@field keymaps boolean
---@field statusline boolean
---@field winbar boolean
---@field big_log_bytes integer above this size the server reads the file itself
local DEFAULTS = {
  server = "buildlog-lsp",
  close_folds = true,
  follow = true,
  inlay_hints = true,
  keymaps = true,
  statusline = true,
  winbar = true,
  big_log_bytes = 20 * 1024 * 1024,
}

--- The settings, with the default in place of each mistaken one.
---@return buildlog.Config
---@return string[] mistakes
function M.read()
  local config, mistakes = vim.deepcopy(DEFAULTS), {}
  local given = vim.g.buildlog
  if given ~= nil and type(given) ~= "table" then
    return config, { "vim.g.buildlog must be a table, not a " .. type(given) }
  end
  for name, value in pairs(given or {}) do
    local wanted = type(DEFAULTS[name])
    if wanted == "nil" then
      table.insert(mistakes, ("vim.g.buildlog has no setting %q"):format(name))
    elseif type(value) ~= wanted then
      local mistake = "vim.g.buildlog.%s must be a %s, not a %s"
      table.insert(mistakes, mistake:format(name, wanted, type(value)))
    else
      config[name] = value
    end
  end
  return config, mistakes
end

---@return buildlog.Config
function M.get()
  local config, mistakes = M.read()
  for _, mistake in ipairs(mistakes) do
    message.warn_once(mistake)
  end
  return config
end

return M
