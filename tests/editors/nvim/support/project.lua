--- The checkout, and an environment in which editors see the server and nothing of the user's.
local M = {}

local here = vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, "S").source:sub(2)))
M.support = vim.fs.normalize(here)
M.root = vim.fs.normalize(here .. "/../../../..")
M.plugin = M.root .. "/editors/nvim"

--- Puts $BUILDLOG_LSP on PATH under the name that users install it by.
function M.isolate()
  local server = vim.fs.abspath(vim.env.BUILDLOG_LSP or "")
  assert(vim.fn.executable(server) == 1, "set BUILDLOG_LSP to the path of the server's binary")
  local home = vim.fn.tempname()
  vim.fn.mkdir(home .. "/bin", "p")
  assert(vim.uv.fs_symlink(server, home .. "/bin/buildlog-lsp"))
  vim.env.PATH = home .. "/bin:" .. vim.env.PATH
  vim.env.LC_ALL = "C.UTF-8"
  for _, kind in ipairs({ "CONFIG", "DATA", "STATE", "CACHE" }) do
    vim.env["XDG_" .. kind .. "_HOME"] = home .. "/" .. kind:lower()
  end
end

--- The first fenced block of a language that follows a heading in a page under docs/.
function M.snippet(page, heading, language)
  local text = table.concat(vim.fn.readfile(M.root .. "/docs/" .. page), "\n")
  local block = text:match("# " .. vim.pesc(heading) .. "\n.-```" .. language .. "\n(.-\n)```")
  return assert(block, ("docs/%s has no %s under %q"):format(page, language, heading))
end

return M
