local check = require("check")
local logs = require("logs")
local project = require("project")
local terminal = require("terminal")

--- Opens a log in Helix, set up as the manual says, and waits for the cause to be marked.
local function open(lines, name)
  name = name or "build.log"
  vim.env.XDG_CONFIG_HOME = vim.fs.abspath("config")
  logs.write("config/helix/languages.toml", project.snippet("helix.md", "Set-up", "toml"))
  logs.write("config/helix/config.toml", project.snippet("helix.md", "Time gaps", "toml"))
  logs.write(name, lines)
  local helix = terminal.open({ "hx", name }, 160, 50)
  helix:shows("●")
  return helix
end

return {
  {
    "the cause is marked, and hover says how to fix it",
    function()
      local helix = open(logs.failed())
      helix:enter(":103")
      helix:press("g", "l")
      helix:shows("103:")
      helix:press("Space", "k")
      helix:shows("Fix")
    end,
  },
  {
    "the other names of logs are known",
    function()
      for _, name in ipairs({ "build.log.1", "slurm-81.out", "consoleText" }) do
        check.contains(open(logs.failure(), name):screen(), logs.ERROR)
      end
    end,
  },
  {
    "a code action goes to the cause",
    function()
      local helix = open(logs.failed())
      helix:press("Space", "a")
      helix:shows("root cause")
      helix:press("Enter")
      helix:shows("sel  103:")
    end,
  },
  {
    "a copied command opens as a file",
    function()
      local helix = open(logs.failed())
      helix:enter(":103")
      helix:shows("103:")
      helix:press("Space", "a")
      helix:shows("Copy the failing command")
      helix:press("Enter")
      helix:hides(logs.ERROR)
      helix:shows(logs.COMMAND)
    end,
  },
  {
    "a digest is read from a pipe",
    function()
      logs.write("build.log", logs.failed())
      local helix = terminal.open({ "sh", "-c", "buildlog-lsp digest build.log | hx" })
      check.lacks(helix:shows(logs.ERROR), "part50")
    end,
  },
  {
    "gd opens the source",
    function()
      logs.write("src/codec.c", { "// the codec's source", "", "#include <zlib.h>" })
      local helix = open(logs.failed())
      helix:enter(":103")
      helix:press("g", "d")
      helix:shows("the codec's source")
    end,
  },
  {
    "the outline lists the steps, and gaps have hints",
    function()
      local helix = open(logs.job())
      -- Helix asks for hints after a key, or at its start if the server is ready by then.
      helix:press("j")
      helix:shows("7m 0s gap")
      helix:press("Space", "s")
      helix:shows("kind")
      helix:enter("ninja build")
      helix:shows(" 30:")
    end,
  },
  {
    "a log that has grown is analysed on :reload",
    function()
      local helix = open({ "a.c:2:7: warning: unused variable 'n' [-Wunused-variable]" })
      logs.append("build.log", logs.failure())
      helix:enter(":reload")
      check.eventually(function()
        assert(helix:screen():find("● +4 +src/codec"), helix:screen())
      end)
    end,
  },
}
