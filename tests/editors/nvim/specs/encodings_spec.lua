local check = require("check")
local editor = require("editor")
local logs = require("logs")

local CAUSE = "src/😀漢字.c:3:10: fatal error: ‘zlib’.h: No such file or directory"

local function lines(first)
  return { first or "start", "2025-03-04T10:00:00.0000000Z " .. CAUSE, "make: *** [a.o] Error 1" }
end

local function utf16(mark, encoding)
  return mark .. vim.iconv(logs.text(lines(), "\r\n"), "utf-8", encoding)
end

local SAVED = {
  { "CRLF", logs.text(lines(), "\r\n") },
  { "mixed line ends", "start\n" .. logs.text(vim.list_slice(lines(), 2), "\r\n") },
  { "a BOM", "\xEF\xBB\xBF" .. logs.text(lines()) },
  { "UTF-16LE", utf16("\xFF\xFE", "utf-16le") },
  { "UTF-16BE", utf16("\xFE\xFF", "utf-16be") },
  { "invalid bytes", logs.text(lines("caf\xE9 \xFF\xC3")) },
  { "NULs", logs.text(lines("a\0b\0")) },
  { "lone CRs", logs.text(lines("10%\r50%\r100%\r\r")) },
  { "no last newline", table.concat(lines(), "\n") },
}

--- The line and the underlined text must be those of the clean log.
local function same_as_clean(content, before_opening)
  return function()
    editor.open(lines(), "clean.log")
    local expected = { editor.cause_line(), editor.cause().code, editor.underlined() }
    check.equal(expected[1], 2)
    check.contains(expected[3], "‘zlib’.h: No such file or directory")
    local options = { vim.go.fileencodings, vim.go.fileformats }
    vim.cmd(before_opening)
    options[2] = vim.go.fileformats
    editor.open(content)
    check.equal({ editor.cause_line(), editor.cause().code, editor.underlined() }, expected)
    check.equal({ vim.go.fileencodings, vim.go.fileformats }, options)
  end
end

local tests = {}
for _, saved in ipairs(SAVED) do
  local from_disk = "let g:buildlog = #{ big_log_bytes: 10 }"
  table.insert(tests, { saved[1], same_as_clean(saved[2], "") })
  table.insert(tests, { saved[1] .. ", read from disk", same_as_clean(saved[2], from_disk) })
end

local redraws = logs.text(lines(("1%\r"):rep(20)))
local invalid = logs.text(lines("\xFF"))
return vim.list_extend(tests, {
  { "lone CRs, with Mac line ends allowed", same_as_clean(redraws, "set fileformats+=mac") },
  { "invalid bytes in binary mode", same_as_clean(invalid, "setglobal binary") },
  {
    "invalid bytes that the user keeps",
    function()
      logs.write("build.log", invalid)
      vim.cmd("edit ++enc=utf-8 ++bad=keep build.log")
      check.becomes(editor.cause_line, 2)
    end,
  },
})
