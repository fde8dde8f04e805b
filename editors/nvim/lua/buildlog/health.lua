--- :checkhealth buildlog
local client = require("buildlog.client")
local config = require("buildlog.config")

local M = {}

---@param server string
local function check_server(server)
  local path = vim.fn.exepath(vim.fs.normalize(server))
  if path == "" then
    return vim.health.error("Cannot find " .. server, client.INSTALL_ADVICE)
  end
  local started, result = pcall(function()
    return vim.system({ path, "--version" }, { text = true }):wait(10000)
  end)
  if started and result.code == 0 then
    vim.health.ok(("%s (%s)"):format(vim.trim(result.stdout), path))
  else
    local reason = started and vim.trim(result.stderr) or result
    vim.health.error(("%s does not run: %s"):format(path, reason), client.INSTALL_ADVICE)
  end
end

function M.check()
  vim.health.start("buildlog")
  if not vim.g.loaded_buildlog then
    vim.health.error("plugin/buildlog.lua was not loaded", "See :help buildlog-install")
  end
  local settings, mistakes = config.read()
  for _, mistake in ipairs(mistakes) do
    vim.health.error(mistake, "See :help buildlog-settings")
  end
  check_server(settings.server)
  for _, running in ipairs(client.running()) do
    vim.health.info(("%s is running for %s"):format(running.name, running.root_dir))
  end
  if vim.fn.has("clipboard") == 0 then
    vim.health.info("There is no clipboard, so copies go to the unnamed register alone")
  end
end

return M
