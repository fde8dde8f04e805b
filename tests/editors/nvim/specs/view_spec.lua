local check = require("check")
local editor = require("editor")
local logs = require("logs")

local function gaps(line)
  return vim.tbl_filter(function(hint)
    return hint.inlay_hint.position.line == line - 1
  end, vim.lsp.inlay_hint.get({ bufnr = 0 }))
end

return {
  {
    "the verdict is at the top and in the statusline, of logs alone",
    function()
      editor.open(logs.failed())
      check.contains(editor.status(), "Failed: ")
      check.contains(editor.status(), "(line 103)")
      check.contains(editor.bar("winbar"), editor.status())
      assert(
        editor.bar("statusline"):find("Failed: zlib.h.*%(line 103%)"),
        editor.bar("statusline")
      )
      vim.cmd.edit("main.c")
      check.equal({ vim.wo.winbar, vim.wo.conceallevel, editor.status() }, { "", 0, "" })
      check.equal(vim.wo.statusline, vim.go.statusline)
    end,
  },
  {
    "the user's own bars and keys are left alone",
    function()
      vim.o.statusline, vim.o.winbar = "mine %{v:lua.require'buildlog'.status()}", "my bar"
      vim.keymap.set("n", "]e", "G")
      editor.open(logs.failed())
      check.equal(editor.bar("statusline"), "mine " .. editor.status())
      check.equal({ editor.bar("winbar"), vim.fn.maparg("]e") }, { "my bar", "G" })
    end,
  },
  {
    "bars, keys and hints can be turned off",
    function()
      vim.g.buildlog = { winbar = false, statusline = false, keymaps = false, inlay_hints = false }
      editor.open(logs.failed())
      check.equal({ vim.wo.winbar, vim.fn.maparg("]e") }, { "", "" })
      check.equal(vim.wo.statusline, vim.go.statusline)
      check.equal(vim.lsp.inlay_hint.is_enabled({ bufnr = 0 }), false)
    end,
  },
  {
    "log text in the verdict is not evaluated",
    function()
      editor.open({ "a.c:1:1: error: %{execute('let g:ran=1')}", "make: *** [a.o] Error 1" })
      check.contains(editor.bar("winbar"), "%{execute(")
      check.contains(editor.bar("statusline"), "%{execute(")
      check.equal(vim.g.ran, nil)
    end,
  },
  {
    "log text is not taken for a modeline",
    function()
      vim.o.modeline = true
      editor.open({ "/bin/sh: 1: vim: not found", "# vim: tabstop=3" })
      check.equal({ vim.bo.tabstop, vim.v.errmsg }, { 8, "" })
    end,
  },
  {
    "one key goes to each cause in turn",
    function()
      editor.open(logs.failed_twice())
      for _, line in ipairs({ 103, 111, 103 }) do
        editor.press("]e")
        check.becomes(editor.cursor_line, line)
      end
    end,
  },
  {
    "the jump stays in its window",
    function()
      editor.open(logs.failed())
      vim.cmd("belowright split")
      editor.press("]e")
      check.becomes(editor.cursor_line, 103)
      check.equal(vim.fn.winnr(), 2)
    end,
  },
  {
    "the outline nests problems in steps and leads to them",
    function()
      vim.o.number = true
      editor.open(logs.job())
      editor.press("gO")
      check.becomes(function()
        return vim.bo.buftype
      end, "quickfix")
      check.contains(editor.text(), "ninja -C tools")
      assert(vim.fn.search([[30  ninja -C build (failed, 7m]]) > 0, editor.text())
      assert(vim.fn.search([[38    zlib.h]]) > 0, editor.text())
      check.equal({ vim.fn.winheight(0), vim.wo.number }, { vim.fn.line("$"), false })
      editor.press("<CR>")
      check.equal(editor.cursor_line(), 38)
    end,
  },
  {
    "a long gap has a hint, and is in the verdict's details",
    function()
      editor.open(logs.job())
      check.eventually(function()
        check.contains(gaps(33)[1].inlay_hint.label, "7")
      end)
      vim.cmd("Buildlog")
      check.shows(editor.popup, "Slowest")
    end,
  },
  {
    "prefixes are dimmed, and severities and paths marked",
    function()
      editor.open(logs.job())
      editor.press("G")
      vim.cmd.redraw()
      for group, text in pairs({
        BuildlogPrefix = "2025-03-04T10:07:03",
        BuildlogPath = "src/codec.c",
        BuildlogError = "error",
      }) do
        check.shows(function()
          return editor.highlighted(38, group)
        end, text)
      end
      check.lacks(editor.underlined(), "2025")
    end,
  },
  {
    "gd opens the source at its line and column",
    function()
      logs.write("src/codec.c", { "// codec", "", "#include <zlib.h>" })
      editor.open(logs.failed())
      vim.fn.cursor(103, 3)
      editor.press("gd")
      check.becomes(function()
        return { vim.fn.expand("%:."), vim.fn.line("."), vim.fn.col(".") }
      end, { "src/codec.c", 3, 10 })
    end,
  },
}
