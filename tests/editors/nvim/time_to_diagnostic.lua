package.path = vim.fs.dirname(arg[0]) .. "/support/?.lua;" .. package.path
require("project").isolate()
assert(vim.fn.filereadable(arg[1]) == 1, "cannot read " .. arg[1])

local started = vim.uv.hrtime()
local function elapsed_ms()
  return (vim.uv.hrtime() - started) / 1e6
end

local read, first_diagnostic
vim.api.nvim_create_autocmd("DiagnosticChanged", {
  callback = function(event)
    if #event.data.diagnostics > 0 then
      first_diagnostic = first_diagnostic or elapsed_ms()
    end
  end,
})
vim.cmd("silent edit " .. vim.fn.fnameescape(arg[1]))
read = elapsed_ms()
vim.cmd("Buildlog start")

local longest_pause, last_turn = 0, read
local finished = vim.wait(600000, function()
  longest_pause = math.max(longest_pause, elapsed_ms() - last_turn)
  last_turn = elapsed_ms()
  local document = require("buildlog.documents").get()
  -- Painting follows the folds, and is the last thing that opening does.
  return document.painted ~= nil
end, 1)
assert(finished, "the log was not analysed in ten minutes")

io.write(("read by Neovim    %8.0f ms\n"):format(read))
io.write(
  first_diagnostic and ("first diagnostic  %8.0f ms\n"):format(first_diagnostic)
    or "no diagnostic\n"
)
io.write(("folds closed      %8.0f ms\n"):format(elapsed_ms()))
io.write(("longest pause     %8.0f ms\n"):format(longest_pause))
