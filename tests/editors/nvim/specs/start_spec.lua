local check = require("check")
local editor = require("editor")
local logs = require("logs")
local project = require("project")

local function clients()
  return #vim.lsp.get_clients({ bufnr = 0 })
end

local function health()
  vim.cmd("checkhealth buildlog")
  return check.shows(editor.text, "buildlog-lsp")
end

return {
  {
    "logs are known by their names",
    function()
      local names = "build.log build.log.1 slurm-81.out consoleText meson-log.txt job.o48213"
      for name in (names .. " log.do_compile spack-build-out.txt"):gmatch("%S+") do
        check.equal({ name, vim.filetype.match({ filename = name }) }, { name, "buildlog" })
      end
      check.equal(vim.filetype.match({ filename = "/var/log/auth.log" }), "messages")
      check.equal(vim.filetype.match({ filename = "notes.txt" }), "text")
    end,
  },
  {
    "the cause is underlined and its hover names the target",
    function()
      editor.open({ "make: *** No rule to make target 'instal'.  Stop." })
      check.equal(editor.cause_line(), 1)
      check.equal(editor.cause().severity, vim.diagnostic.severity.ERROR)
      vim.fn.cursor(1, 20)
      editor.press("K")
      check.shows(editor.popup, "instal")
    end,
  },
  {
    "any other buffer becomes a log on command, and an ordinary one again",
    function()
      logs.write("output.txt", logs.failed())
      vim.cmd.edit("output.txt")
      vim.cmd("Buildlog next")
      check.contains(editor.messages(), "not a log")
      vim.cmd("Buildlog start")
      editor.wait_for_fold(50)
      vim.cmd.edit()
      check.becomes(editor.cause_line, 103)
      editor.wait_for_fold(50)

      vim.cmd("Buildlog stop")
      check.equal({ clients(), editor.status(), vim.wo.winbar }, { 0, "", "" })
      check.equal(
        { vim.diagnostic.get(0), vim.fn.foldlevel(50), vim.fn.maparg("]e") },
        { {}, 0, "" }
      )
    end,
  },
  {
    "buffers without a name are told apart",
    function()
      for _, steps in ipairs({ 10, 20 }) do
        vim.cmd.new()
        vim.fn.setline(1, logs.join(logs.progress(1, steps), logs.failure()))
        vim.cmd("Buildlog start")
        check.becomes(editor.cause_line, steps + 3)
      end
      vim.cmd.wincmd("p")
      check.equal(editor.cause_line(), 13)
    end,
  },
  {
    "a terminal's output is read from a copy",
    function()
      logs.write("output", logs.failure())
      vim.fn.jobstart({ "cat", "output" }, { term = true })
      check.shows(editor.text, "build stopped")
      vim.cmd("Buildlog start")
      check.becomes(editor.cause_line, 3)
    end,
  },
  {
    "names with spaces, brackets and accents",
    function()
      for _, name in ipairs({ "job [x86+64] é 100%#.log", "b/{a} 1.log" }) do
        editor.open(logs.failed(), name)
        editor.press("]e")
        check.becomes(editor.cursor_line, 103)
      end
    end,
  },
  {
    "a log saved under another name is analysed under that one",
    function()
      editor.open(logs.failed())
      vim.cmd.saveas("kept.log")
      editor.analysed()
      editor.press("]e")
      check.becomes(editor.cursor_line, 103)
    end,
  },
  {
    "closing a log clears its diagnostics",
    function()
      editor.open(logs.failed())
      assert(#vim.diagnostic.get() > 0)
      vim.cmd.bdelete()
      check.becomes(vim.diagnostic.get, {})
    end,
  },
  {
    "empty, binary and application logs get no failure",
    function()
      local contents = { "", "\0\1\2\255\254\0\n\127ELF", { "10:00:01 INFO listening on port 80" } }
      for index, content in ipairs(contents) do
        editor.open(content, index .. ".log")
        check.equal({ require("buildlog").summary().outcome, editor.cause() }, { "unknown" })
      end
    end,
  },
  {
    "a missing server is reported once, with what to do",
    function()
      vim.g.buildlog = { server = "no-buildlog-lsp" }
      vim.cmd("edit one.log | edit two.log")
      check.equal(select(2, editor.messages():gsub("cannot find no%-buildlog%-lsp", "")), 1)
      check.contains(health(), "cargo install")
    end,
  },
  {
    "a server that has died is started again on command",
    function()
      editor.open(logs.failed())
      vim.lsp.get_clients()[1]:stop(true)
      check.shows(editor.status, "has stopped")
      vim.cmd("Buildlog start")
      check.shows(editor.status, "Failed")
      check.equal(editor.cause_line(), 103)
    end,
  },
  {
    "checkhealth finds the server",
    function()
      local report = health()
      check.contains(report, "OK buildlog-lsp")
      check.lacks(report, "ERROR")
    end,
  },
  {
    "mistaken settings are named and the rest works",
    function()
      vim.g.buildlog = { folow = false, close_folds = "no" }
      editor.open(logs.failed())
      check.contains(editor.messages(), 'no setting "folow"')
      check.contains(health(), "close_folds must be a boolean")
    end,
  },
  {
    "the help file covers every command and setting, and its tags are up to date",
    function()
      vim.fn.mkdir("doc")
      assert(vim.uv.fs_copyfile(project.plugin .. "/doc/buildlog.txt", "doc/buildlog.txt"))
      vim.cmd.helptags("doc")
      check.equal(vim.fn.readfile(project.plugin .. "/doc/tags"), vim.fn.readfile("doc/tags"))
      vim.cmd.help("buildlog")
      for _, action in ipairs(vim.fn.getcompletion("Buildlog ", "cmdline")) do
        check.contains(editor.text(), "*:Buildlog-" .. action .. "*")
      end
      for setting in pairs(require("buildlog.config").get()) do
        check.contains(editor.text(), "`" .. setting .. "`")
      end
    end,
  },
}
