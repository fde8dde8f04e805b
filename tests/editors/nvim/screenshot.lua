package.path = vim.fs.dirname(arg[0]) .. "/support/?.lua;" .. package.path
local check = require("check")
local project = require("project")
local terminal = require("terminal")

local COLUMNS, ROWS = 144, 25
local image = project.root .. "/docs/images/neovim.png"

local function photograph(nvim)
  nvim:tmux("set", "status", "off")
  nvim:tmux("set", "terminal-features", "xterm*:RGB")
  local window = { "-geometry", COLUMNS .. "x" .. ROWS, "-fa", "DejaVu Sans Mono", "-fs", "12" }
  local command = { "xterm", "-bw", "0", "-b", "10", "-bg", "#14161b", "-cr", "#e0e2ea" }
  vim.list_extend(command, window)
  local attach = 'echo "$WINDOWID" >window; exec tmux -u -S "$0" attach'
  vim.system(vim.list_extend(command, { "-e", "sh", "-c", attach, nvim.socket }))
  check.shows(function()
    return nvim:tmux("list-clients")
  end, "attached")

  nvim:shows("▸")
  nvim:press("]e")
  check.eventually(function()
    local screen = nvim:screen()
    check.contains(screen, " " .. screen:match("%(line (%d+)%)") .. ",")
  end)
  -- From the end of the quoted source, the popup leaves the whole message in sight.
  nvim:press("2j", "f^", "K")
  nvim:shows("Fix")
  -- Nothing tells when xterm has drawn what tmux sent.
  vim.wait(2000)
  vim.fn.mkdir(vim.fs.dirname(image), "p")
  local result = vim.system({ "import", "-window", vim.fn.readfile("window")[1], "-strip", image })
  assert(result:wait().code == 0, "cannot take the picture")
end

project.isolate()
local directory = vim.fn.tempname()
vim.fn.mkdir(directory)
vim.fn.chdir(directory)
assert(vim.uv.fs_copyfile(project.root .. "/tests/logs/showcase.log", "build.log"))
local settings = "set termguicolors background=dark number winborder=rounded fillchars=eob:\\ "
local ok, failure =
  pcall(photograph, terminal.nvim({ "--cmd", settings, "build.log" }, COLUMNS, ROWS))
terminal.close_all()
assert(ok, failure)
