--- A program on a real terminal, in a tmux server of our own.
local check = require("check")
local project = require("project")

local M = {}

local Terminal = {}
Terminal.__index = Terminal

local opened = {}

function Terminal:tmux(...)
  local command = { "tmux", "-u", "-f", "/dev/null", "-S", self.socket, ... }
  local result = vim.system(command, { text = true }):wait()
  assert(result.code == 0, result.stderr)
  return result.stdout
end

--- Presses keys, by tmux's names for them.
function Terminal:press(...)
  self:tmux("send-keys", ...)
end

--- Types a line and Enter.
function Terminal:enter(line)
  self:press("-l", line)
  self:press("Enter")
end

function Terminal:screen()
  return self:tmux("capture-pane", "-p")
end

--- Waits until the screen shows a text, and gives the screen.
function Terminal:shows(text)
  return check.shows(function()
    return self:screen()
  end, text)
end

function Terminal:hides(text)
  check.eventually(function()
    check.lacks(self:screen(), text)
  end)
end

function M.open(command, columns, rows)
  local terminal = setmetatable({ socket = vim.fn.tempname() }, Terminal)
  local size = { "-x", tostring(columns or 120), "-y", tostring(rows or 40) }
  terminal:tmux("new-session", "-d", unpack(vim.list_extend(size, command)))
  table.insert(opened, terminal)
  return terminal
end

--- Neovim with the plugin and no configuration.
function M.nvim(arguments, columns, rows)
  local plugin = "set runtimepath^=" .. vim.fn.fnameescape(project.plugin)
  local command = { vim.v.progpath, "--clean", "-n", "--cmd", plugin }
  return M.open(vim.list_extend(command, arguments), columns, rows)
end

function M.close_all()
  for _, terminal in ipairs(opened) do
    -- It has gone already if its program has ended.
    pcall(terminal.tmux, terminal, "kill-server")
  end
end

return M
