local check = require("check")
local editor = require("editor")
local logs = require("logs")

local function open_digest(argument)
  vim.cmd("Buildlog digest " .. (argument or ""))
  check.shows(editor.text, logs.ERROR)
  check.eventually(function()
    check.contains(vim.fn.getline(editor.cause_line()), logs.ERROR)
  end)
end

--- From a digest, by the cause and its hover, back to the log.
local function lead_back(name, line)
  assert(vim.fn.line("$") < 30, editor.text())
  editor.press("]e")
  check.becomes(editor.cursor_line, editor.cause_line())
  editor.press("K")
  check.shows(editor.popup, "zlib")
  editor.press("<CR>")
  check.equal({ vim.fn.expand("%:t"), editor.cursor_line() }, { name, line })
  check.equal(vim.fn.getline("."), logs.ERROR)
end

return {
  {
    "a big log is never sent, and has every feature",
    function()
      local sent = editor.count_sent_bytes()
      local steps = 500000
      logs.write("src/codec.c", { "", "", "#include <zlib.h>" })
      editor.open(logs.text(logs.progress(1, 1000)):rep(steps / 1000) .. logs.text(logs.failure()))
      check.equal(editor.cause_line(), steps + 3)
      check.contains(editor.bar("winbar"), "Failed")
      editor.wait_for_fold(steps / 2)
      editor.press("]e")
      check.becomes(editor.cursor_line, steps + 3)
      editor.press("K")
      check.shows(editor.popup, "zlib")
      editor.press("0")
      check.shows(function()
        vim.cmd.redraw()
        return editor.highlighted(steps + 3, "BuildlogPath")
      end, "src/codec.c")
      open_digest()
      lead_back("build.log", steps + 3)
      check.equal(sent(), 0)
    end,
  },
  {
    "a big log's lines are never copied as a whole",
    function()
      local get_lines, most = vim.api.nvim_buf_get_lines, 0
      vim.api.nvim_buf_get_lines = function(...)
        local lines = get_lines(...)
        most = math.max(most, #lines)
        return lines
      end
      vim.g.buildlog = { big_log_bytes = 10 }
      vim.lsp.inlay_hint.enable(true)
      editor.open(logs.join(logs.job(), logs.progress(1, 5000)))
      editor.wait_for_fold(2500)
      logs.append("build.log", { "the end" })
      check.becomes(function()
        return vim.fn.getline("$")
      end, "the end")
      check.equal(editor.cause_line(), 38)
      assert(most < 1000, most .. " lines were copied at once")
    end,
  },
  {
    "a big log shows its gaps",
    function()
      vim.g.buildlog = { big_log_bytes = 10 }
      editor.open(logs.job())
      check.eventually(function()
        local hint = vim.iter(editor.marks(33)):find(function(mark)
          return mark.virt_text ~= nil
        end)
        check.contains(hint.virt_text[1][1], "7")
      end)
    end,
  },
  {
    "the digest of an open log leads back to it",
    function()
      editor.open(logs.failed(), "a [b].log")
      open_digest()
      check.contains(editor.bar("winbar"), "(line 103)")
      local label = vim.fn.searchpos("⋯", "n")
      check.equal(
        vim.fn.synIDattr(vim.fn.synID(label[1], label[2], 1), "name"),
        "buildlogdigestFold"
      )
      lead_back("a [b].log", 103)
    end,
  },
  {
    "the digest of a file does not load it until a line is chosen",
    function()
      logs.write("build.log", logs.failed())
      open_digest("build.log")
      check.equal(vim.fn.bufloaded(vim.fs.abspath("build.log")), 0)
      lead_back("build.log", 103)
    end,
  },
  {
    "the digest of a compressed log",
    function()
      logs.write("build.log", logs.failed())
      check.equal(vim.system({ "gzip", "build.log" }):wait().code, 0)
      open_digest("build.log.gz")
      lead_back("build.log.gz", 103)
      check.becomes(editor.cause_line, 103)
      editor.wait_for_fold(50)
      check.equal(vim.bo.modified, false)
      -- Neovim's gzip plugin leaves the error of a :silent! command behind.
      vim.v.errmsg = vim.v.errmsg:gsub("^E94: .*", "")
    end,
  },
  {
    "a digest follows its log",
    function()
      logs.write("build.log", logs.progress(1, 100))
      vim.cmd("Buildlog digest build.log")
      check.shows(editor.text, "Building C object")
      logs.append("build.log", logs.failure())
      check.shows(editor.text, logs.ERROR)
      check.shows(editor.status, "Failed")
    end,
  },
  {
    "a digest outlives the buffer of its log",
    function()
      editor.open(logs.failed())
      local log = vim.api.nvim_get_current_buf()
      open_digest()
      vim.cmd.bwipeout(log)
      lead_back("build.log", 103)
    end,
  },
  {
    "a closed digest opens again",
    function()
      logs.write("build.log", logs.failed())
      open_digest("build.log")
      vim.cmd.bdelete()
      open_digest("build.log")
      vim.cmd.edit()
      check.shows(editor.text, logs.ERROR)
    end,
  },
  {
    "a damaged archive is reported",
    function()
      logs.write("build.log.gz", "\x1F\x8B\8\0 this is no deflate stream")
      vim.cmd("Buildlog digest build.log.gz")
      check.shows(editor.status, "Cannot read")
    end,
  },
}
