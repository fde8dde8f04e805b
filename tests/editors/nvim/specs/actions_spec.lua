local check = require("check")
local editor = require("editor")
local logs = require("logs")

local function copied()
  return vim.fn.getreg('"')
end

return {
  {
    "the failing command is copied with its directory",
    function()
      editor.open(logs.join("ninja: Entering directory `/srv/app/build'", logs.failed()))
      vim.cmd("Buildlog copy-command")
      check.contains(check.shows(copied, logs.COMMAND), "/srv/app/build")
    end,
  },
  {
    "Neovim's own code actions run the server's commands",
    function()
      editor.open(logs.failed())
      vim.fn.cursor(103, 1)
      vim.lsp.buf.code_action({
        apply = true,
        filter = function(action)
          return action.command.command == "buildlog.copyCommand"
        end,
      })
      check.shows(copied, logs.COMMAND)
    end,
  },
  {
    "the excerpt is copied with passwords masked",
    function()
      local url = "https://ci:hunter2secret@example.org/app.git/"
      editor.open({
        ("fatal: unable to access '%s': Could not resolve host: example.org"):format(url),
        "make: *** [Makefile:4: fetch] Error 128",
      })
      vim.cmd("Buildlog copy-excerpt")
      check.lacks(check.shows(copied, "Could not resolve host"), "hunter2secret")
    end,
  },
  {
    "the rule under the cursor is silenced for the project",
    function()
      editor.open({ "src/a.c:2:7: warning: unused variable 'n' [-Wunused-variable]", "done" })
      local rule = vim.diagnostic.get(0)[1].code
      vim.cmd("2 | Buildlog silence")
      check.contains(editor.messages(), "no problem on this line")
      vim.cmd("1 | Buildlog silence")
      check.eventually(function()
        check.contains(table.concat(vim.fn.readfile(".buildlog.toml")), rule)
        for _, diagnostic in ipairs(vim.diagnostic.get(0)) do
          assert(diagnostic.code ~= rule, "the rule is still reported")
        end
      end)
    end,
  },
  {
    "site rules reload on save, and their mistakes are underlined",
    function()
      editor.open({ "licence seat unavailable", "make: *** [Makefile:4: all] Error 1" })
      vim.cmd.split(".buildlog.toml")
      vim.fn.setline(1, { "# rules", "[[rule]" })
      vim.cmd.write()
      check.eventually(function()
        check.equal(vim.diagnostic.get(0)[1].lnum, 1)
      end)
      vim.fn.setline(2, {
        "[[rule]]",
        'id = "site/no-seat"',
        'role = "cause"',
        "pattern = 'licence seat unavailable'",
        'explanation = "All seats are in use."',
        'matches = ["licence seat unavailable"]',
      })
      vim.cmd("write | close")
      check.eventually(function()
        check.equal(editor.cause().code, "site/no-seat")
      end)
    end,
  },
  {
    "a comparison demotes old problems and lists changed versions",
    function()
      local old = "tools/probe.c:1:10: fatal error: gpu.h: No such file or directory"
      logs.write("good build.log", { "Successfully installed numpy-1.26.4", old })
      editor.open(logs.join("Successfully installed numpy-2.1.0", old, logs.failure()))
      local function is_old_ranked()
        return vim.iter(require("buildlog").summary().causes):any(function(cause)
          return cause.range.start.line == 1
        end)
      end
      check.equal(is_old_ranked(), true)
      vim.cmd("Buildlog compare good build.log")
      check.shows(editor.messages, "numpy: 1.26.4 → 2.1.0")
      check.becomes(editor.cause_line, 5)
      check.becomes(is_old_ranked, false)
      vim.cmd("Buildlog compare")
      check.becomes(is_old_ranked, true)
    end,
  },
  {
    "mistaken commands say what is wrong",
    function()
      editor.open(logs.failed())
      for command, answer in pairs({
        ["compare gone.log"] = "cannot read",
        ["silence no/such-rule"] = "no/such-rule",
        nxet = "is none of compare,",
      }) do
        vim.cmd("Buildlog " .. command)
        check.shows(editor.messages, answer)
      end
    end,
  },
}
