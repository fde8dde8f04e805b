local check = require("check")
local editor = require("editor")
local logs = require("logs")

--- Appends an error and a new run of progress, and waits until the folds are laid anew.
local function grow(error_line)
  local count = vim.fn.line("$")
  logs.append("build.log", logs.join(error_line, logs.progress(201, 300), "The end"))
  editor.wait_for_fold(count + 50)
end

local function running()
  editor.open(logs.join(logs.progress(1, 100), "Waiting for the linker", "Still waiting"))
  editor.wait_for_fold(50)
end

return {
  {
    "progress opens closed, with its first line and a label, and the cause in sight",
    function()
      editor.open(logs.failed())
      editor.wait_for_fold(50)
      check.equal({ vim.wo.foldmethod, editor.is_folded(103) }, { "manual", false })
      local first = vim.fn.foldclosed(50)
      local text = vim.fn.foldtextresult(first)
      check.contains(text, vim.fn.getline(first):sub(1, 20))
      assert(text:find("▸ .*%d"), text)
    end,
  },
  {
    "a repeated block is one fold that says how often",
    function()
      local lines = {}
      for round = 1, 60 do
        vim.list_extend(lines, {
          ("probing device at 0x%x"):format(4096 * round + 65536),
          "no driver claims it",
          ("giving up after %d ms"):format(round),
        })
      end
      editor.open(lines)
      editor.wait_for_fold(90)
      check.equal(vim.fn.foldclosedend(90), 180)
      check.contains(vim.fn.foldtextresult(vim.fn.foldclosed(90)), "59")
    end,
  },
  {
    "a long first line leaves room for the label",
    function()
      editor.open(vim.tbl_map(function(line)
        return line .. ("/漢字"):rep(60)
      end, logs.progress(1, 100)))
      editor.wait_for_fold(50)
      local text = vim.fn.foldtextresult(50)
      check.contains(text, "… ▸ ")
      assert(vim.fn.strdisplaywidth(text) <= vim.o.columns, text)
    end,
  },
  {
    "a setting leaves the folds open",
    function()
      vim.g.buildlog = { close_folds = false }
      editor.open(logs.failed())
      check.eventually(function()
        assert(vim.fn.foldlevel(50) > 0)
      end)
      check.equal(editor.is_folded(50), false)
    end,
  },
  {
    "what the user opened stays open as the log grows, in that window alone",
    function()
      running()
      vim.cmd.split()
      editor.press("50Gzvgg")
      grow(logs.ERROR)
      check.equal(editor.is_folded(50), false)
      vim.cmd.wincmd("p")
      check.equal({ editor.is_folded(50), editor.is_folded(150) }, { true, true })
    end,
  },
  {
    "what the user closed again stays closed",
    function()
      running()
      editor.press("50Gzv")
      grow(logs.ERROR)
      editor.press("zc")
      grow(logs.SECOND_ERROR)
      check.equal(editor.is_folded(50), true)
    end,
  },
  {
    "what the user opened stays open through an edit above it and a new read",
    function()
      editor.open(logs.join("Top", logs.progress(1, 100), logs.failure(), logs.progress(201, 300)))
      editor.wait_for_fold(50)
      editor.press("50GzvggOA note<Esc>")
      check.shows(editor.status, "(line 105)")
      vim.cmd("write | edit")
      editor.wait_for_fold(150)
      check.equal(editor.is_folded(50), false)
    end,
  },
  {
    "a log that grew while hidden is folded when it is shown",
    function()
      running()
      editor.press("50Gzvgg")
      local buf = vim.api.nvim_get_current_buf()
      vim.cmd.enew()
      logs.append(
        "build.log",
        logs.join(logs.SECOND_ERROR, logs.progress(201, 300), logs.failure())
      )
      check.shows(function()
        return require("buildlog").status(buf)
      end, "Failed")
      vim.cmd.buffer(buf)
      editor.wait_for_fold(150)
      check.equal(editor.is_folded(50), false)
    end,
  },
  {
    "the line that the log is opened at is not folded away",
    function()
      logs.write(
        "build.log",
        logs.join(logs.progress(1, 100), logs.failure(), logs.progress(201, 300))
      )
      vim.cmd("edit +50 build.log")
      editor.wait_for_fold(150)
      check.equal({ editor.is_folded(50), editor.cursor_line() }, { false, 50 })
    end,
  },
}
