-- Runs each test of the *_spec.lua files in a folder, in a Neovim and a directory of its own.
-- A spec file returns a list of { name, function }.
local support = vim.fs.dirname(vim.fs.abspath(arg[0]))
package.path = support .. "/?.lua;" .. package.path
local project = require("project")

local TIMEOUT_MS = 300000

local function run_here(file, index)
  local ok, failure = xpcall(dofile(file)[index][2], debug.traceback)
  require("terminal").close_all()
  if ok and vim.v.errmsg ~= "" then
    ok, failure = false, "Neovim reported an error: " .. vim.v.errmsg
  end
  if not ok then
    io.stderr:write("\n", failure, "\n")
  end
  vim.cmd(ok and "qall!" or "cquit 1")
end

local function run_in_child(file, index)
  local directory = vim.fn.tempname()
  vim.fn.mkdir(directory, "p")
  local command = { vim.v.progpath, "--headless", "--clean", "-n" }
  vim.list_extend(command, { "--cmd", "set runtimepath^=" .. vim.fn.fnameescape(project.plugin) })
  vim.list_extend(command, { "-l", support .. "/runner.lua", "--test", file, tostring(index) })
  return vim.system(command, { cwd = directory }):wait(TIMEOUT_MS)
end

local function run_folder(folder, filter)
  project.isolate()
  local passed, failed = 0, 0
  for _, file in ipairs(vim.fn.globpath(folder, "*_spec.lua", true, true)) do
    for index, test in ipairs(dofile(file)) do
      local name = ("%s: %s"):format(vim.fs.basename(file):gsub("_spec.lua", ""), test[1])
      if name:find(filter, 1, true) then
        local result = run_in_child(file, index)
        if result.code == 0 and result.signal == 0 then
          passed = passed + 1
          io.write("ok    ", name, "\n")
        else
          failed = failed + 1
          io.write("FAIL  ", name, "\n", result.stderr or "", "\n")
        end
        io.flush()
      end
    end
  end
  io.write(("%d passed, %d failed\n"):format(passed, failed))
  vim.cmd((failed == 0 and passed > 0) and "qall!" or "cquit 1")
end

if arg[1] == "--test" then
  run_here(arg[2], tonumber(arg[3]))
else
  run_folder(arg[1], arg[2] or "")
end
