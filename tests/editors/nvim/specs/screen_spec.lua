local check = require("check")
local logs = require("logs")
local project = require("project")
local terminal = require("terminal")

return {
  {
    "a failed build opens as one screen",
    function()
      logs.write("build.log", logs.failed())
      local nvim = terminal.nvim({ "build.log" })
      local rows = vim.split(nvim:shows("▸"), "\n")
      assert(rows[1]:find("^ Failed: .*%(line 103%).*%]e"), rows[1])
      check.lacks(nvim:shows(logs.ERROR), "part50")
      nvim:press("]e")
      nvim:shows("103,")
      nvim:press("K")
      nvim:shows("Fix")
    end,
  },
  {
    "a long verdict keeps its line, and leaves the file's name in sight",
    function()
      logs.write(
        "build.log",
        { "a.c:1:1: error: " .. ("漢字 "):rep(30), "make: *** [a.o] Error 1" }
      )
      local nvim = terminal.nvim({ "build.log" }, 100)
      check.eventually(function()
        local screen = nvim:screen()
        assert(screen:find("^ Failed: 漢字[^\n]*… %(line 1%) +%]e: go to the cause"), screen)
        assert(screen:find("\nbuild.log +Failed: 漢字[^\n]*… %(line 1%).* 1,1"), screen)
      end)
    end,
  },
  {
    "popups show log text as it is, without Markdown's escapes and link targets",
    function()
      local message = "bad _size_ of <a@b> in [x]"
      logs.write("build.log", { "a.c:1:1: error: " .. message, "make: *** [a.o] Error 1" })
      local nvim = terminal.nvim({ "--cmd", "set winborder=single", "build.log" })
      nvim:shows("(line 1)")
      nvim:enter(":Buildlog verdict")
      nvim:shows("│Failed: " .. message .. " (line 1)")
      nvim:press("j", "K")
      nvim:shows("│Caused by line 1: " .. message)
    end,
  },
  {
    "a popup wraps between words and shows its last word",
    function()
      local words = ("incomprehensibilities "):rep(8) .. "the-end"
      local rule = '[[rule]]\nid = "site/wordy"\nrole = "cause"\npattern = "no seat"\n'
      logs.write(
        ".buildlog.toml",
        rule .. ('explanation = %q\nmatches = ["no seat"]\n'):format(words)
      )
      logs.write("build.log", { "start", "no seat", "make: *** [a.o] Error 1" })
      local nvim = terminal.nvim({ "+2", "build.log" }, 40)
      nvim:shows("(line 2)")
      nvim:press("K")
      check.eventually(function()
        local screen = nvim:shows("the-end")
        check.equal(select(2, screen:gsub("incomprehensibilities", "")), 8)
      end)
    end,
  },
  {
    "colour codes are hidden and their colours shown, also in a fold that is opened",
    function()
      local lines = vim.tbl_map(function(line)
        return "\27[32m" .. line .. "\27[0m"
      end, logs.progress(1, 200))
      logs.write("build.log", logs.join(lines, "\27[38;2;255;136;0mamber\27[0m light"))
      local nvim = terminal.nvim({ "--cmd", "set termguicolors", "build.log" })
      nvim:shows("▸")
      nvim:shows("amber light")
      nvim:hides("[32m")
      check.shows(function()
        return nvim:tmux("capture-pane", "-p", "-e")
      end, "38;2;255;136;0m")
      nvim:press("zR", "100G")
      nvim:shows("part100.c.o")
      nvim:hides("[32m")
    end,
  },
  {
    "mixed line ends leave no ^M",
    function()
      logs.write("build.log", "start\n" .. logs.text(logs.failure(), "\r\r\n"))
      local nvim = terminal.nvim({ "build.log" })
      nvim:shows("Failed: ")
      nvim:hides("^M")
    end,
  },
  {
    "a running build updates the screen without a key",
    function()
      logs.write("build.log", logs.progress(1, 100))
      local nvim = terminal.nvim({ "build.log" })
      nvim:shows("▸")
      logs.append("build.log", logs.failure())
      nvim:shows("Failed: ")
      nvim:shows(logs.ERROR)
      logs.write("build.log", { "a new beginning" })
      nvim:shows("a new beginning")
      nvim:hides("Failed: ")
    end,
  },
  {
    "a log is read from a pipe",
    function()
      logs.write("output", logs.failed())
      local script = [[cat output | "$0" --clean --cmd "set rtp^=$1" -c "Buildlog start" -]]
      terminal.open({ "sh", "-c", script, vim.v.progpath, project.plugin }):shows("(line 103)")
    end,
  },
  {
    "the manual's steps for plain Neovim work",
    function()
      vim.fn.mkdir("buildlog-lsp/editors", "p")
      assert(vim.uv.fs_symlink(project.plugin, "buildlog-lsp/editors/nvim"))
      vim.env.XDG_DATA_HOME = vim.fs.abspath("data")
      local steps = project.snippet("neovim.md", "Plain Neovim", "sh")
      local result = vim.system({ "sh", "-ec", steps }, { cwd = "buildlog-lsp" }):wait()
      assert(result.code == 0, result.stderr)
      logs.write("build.log", logs.failed())
      local nvim = terminal.open({ vim.v.progpath, "-n", "build.log" })
      nvim:shows("(line 103)")
      nvim:enter(":help buildlog")
      nvim:shows("buildlog.txt")
    end,
  },
}
