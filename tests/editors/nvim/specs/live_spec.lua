local check = require("check")
local editor = require("editor")
local logs = require("logs")

local function append_half_lines()
  editor.open("start\n" .. logs.ERROR:sub(1, 20))
  logs.append("build.log", logs.ERROR:sub(21) .. " \xE2\x80")
  check.shows(editor.text, logs.ERROR)
  logs.append("build.log", "\x98x\xE2\x80\x99\nmake: *** [Makefile:2: codec.o] Err")
  check.shows(editor.text, "] Err")
  logs.append("build.log", "or 1\n")
  check.becomes(
    editor.lines,
    { "start", logs.ERROR .. " ‘x’", "make: *** [Makefile:2: codec.o] Error 1" }
  )
  check.shows(editor.status, "Failed")
  check.becomes(editor.cause_line, 2)
end

local function cut_short()
  editor.open(logs.failed())
  logs.write("build.log", logs.progress(1, 3))
  check.becomes(editor.lines, logs.progress(1, 3))
  editor.analysed()
  check.becomes(editor.cause_line, nil)
  logs.append("build.log", logs.failure())
  check.becomes(editor.cause_line, 6)
end

local function rotate()
  editor.open(logs.failed())
  assert(os.rename("build.log", "build.log.1"))
  vim.cmd.checktime()
  logs.write("build.log", logs.join(logs.progress(1, 200), logs.failure()))
  check.becomes(editor.cause_line, 203)
  editor.wait_for_fold(150)
end

local function append()
  editor.open(logs.progress(1, 2000))
  local sent = editor.count_sent_bytes()
  logs.append("build.log", logs.failure())
  vim.cmd.checktime()
  check.becomes(editor.cause_line, 2003)
  check.shows(editor.status, "Failed")
  assert(sent() < 2 * #logs.text(logs.failure()), sent() .. " bytes were sent")
  check.equal({ vim.bo.modified, vim.fn.undotree().entries }, { false, {} })
end

local function from_disk(test)
  return function()
    vim.g.buildlog = { big_log_bytes = 10 }
    test()
  end
end

return {
  { "appended lines are analysed without sending the rest again", append },
  { "half lines and half characters are completed", append_half_lines },
  { "a log that is cut short is read anew", cut_short },
  { "a rotated log is followed by its name", rotate },
  { "a big log is appended to", from_disk(append) },
  { "a big log's half lines are completed", from_disk(append_half_lines) },
  { "a big log is cut short", from_disk(cut_short) },
  { "a big log is rotated", from_disk(rotate) },
  {
    "a log that is written over with a longer one is read anew",
    function()
      editor.open(logs.failed())
      local longer = logs.join(logs.progress(1, 300), logs.failure())
      local file = assert(io.open("build.log", "r+b"))
      file:write(logs.text(longer))
      file:close()
      check.becomes(editor.lines, longer)
      check.becomes(editor.cause_line, 303)
    end,
  },
  {
    "a log that is written over while Neovim reads it is read anew",
    function()
      logs.write("build.log", { "the last build", "has ended" })
      -- A file's type is decided between its read and the plugin's start.
      local function write_over()
        if editor.lines()[1] == "the last build" then
          logs.write("build.log", logs.failed())
        end
        return "buildlog"
      end
      vim.filetype.add({ filename = { ["build.log"] = write_over } })
      vim.cmd.edit("build.log")
      check.becomes(editor.cause_line, 103)
    end,
  },
  {
    "a log may be opened before the build has made it",
    function()
      vim.cmd.edit("build.log")
      editor.analysed()
      logs.write("build.log", logs.failed())
      check.becomes(editor.cause_line, 103)
    end,
  },
  {
    "CRLF lines, stray bytes and megabytes at once are appended as a new read would give them",
    function()
      editor.open("\xEF\xBB\xBF" .. logs.text(logs.progress(1, 30), "\r\n"))
      local more =
        logs.join("a\xFF\xC3 é\0 \xE2\x80 \x80z", logs.progress(31, 60000), logs.failure())
      local reads = 0
      vim.api.nvim_create_autocmd("BufReadPost", {
        callback = function()
          reads = reads + 1
        end,
      })
      logs.append("build.log", logs.text(more, "\r\n"))
      check.becomes(editor.cause_line, 60004)
      check.shows(editor.status, "Failed")
      check.equal(reads, 0)
      local appended = editor.lines()
      vim.cmd.edit()
      check.equal(appended[31], editor.lines()[31])
      assert(vim.deep_equal(appended, editor.lines()), "a new read gives other lines")
    end,
  },
  {
    "a UTF-16 log grows",
    function()
      local function utf16(lines)
        return vim.iconv(logs.text(lines), "utf-8", "utf-16le")
      end
      editor.open("\xFF\xFE" .. utf16(logs.progress(1, 100)))
      logs.append("build.log", utf16(logs.failure()))
      check.becomes(editor.cause_line, 103)
    end,
  },
  {
    "a cursor at the end stays at the end, and any other stays put",
    function()
      editor.open({ "one", "two", "three" })
      editor.press("G")
      logs.append("build.log", { "four" })
      check.becomes(editor.cursor_line, 4)
      editor.press("2G")
      logs.append("build.log", { "five" })
      check.shows(editor.text, "five")
      check.equal(editor.cursor_line(), 2)
    end,
  },
  {
    "the user's edits are never overwritten, and following can be turned off",
    function()
      editor.open({ "one" }, "edited.log")
      editor.press("Amine<Esc>")
      vim.g.buildlog = { follow = false }
      editor.open({ "one" }, "still.log")
      vim.g.buildlog = nil
      editor.open({ "one" }, "followed.log")
      -- Two rounds of the followed log give the others time for one.
      for _, line in ipairs({ "two", "three" }) do
        for _, name in ipairs({ "edited.log", "still.log", "followed.log" }) do
          logs.append(name, { line })
        end
        check.shows(editor.text, line)
      end
      check.equal(vim.fn.getbufline("edited.log", 1, "$"), { "onemine" })
      check.equal(vim.fn.getbufline("still.log", 1, "$"), { "one" })
    end,
  },
}
