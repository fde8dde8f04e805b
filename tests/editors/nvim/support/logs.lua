--- Logs for the tests, as lists of lines.
local M = {}

M.ERROR = "src/codec.c:3:10: fatal error: zlib.h: No such file or directory"
M.SECOND_ERROR = "src/table.c:7:5: error: unknown type name 'row_t'"
M.COMMAND = "cc -O2 -c src/codec.c -o codec.o"

--- Joins lines and lists of lines.
function M.join(...)
  return vim.iter({ ... }):flatten():totable()
end

--- Ninja's progress lines.
function M.progress(from, to)
  local lines = {}
  for step = from, to do
    table.insert(lines, ("[%d/90000] Building C object src/part%d.c.o"):format(step, step))
  end
  return lines
end

--- How a Ninja build ends. The cause is the third line.
function M.failure()
  return {
    "FAILED: codec.o",
    M.COMMAND,
    M.ERROR,
    "    3 | #include <zlib.h>",
    "      |          ^~~~~~~~",
    "compilation terminated.",
    "ninja: build stopped: subcommand failed.",
  }
end

--- A failed build whose cause is on line 103.
function M.failed()
  return M.join(M.progress(1, 100), M.failure())
end

--- Two independent failures, on lines 103 and 111.
function M.failed_twice()
  local first = M.failure()
  local last = table.remove(first)
  local second = { "FAILED: table.o", "cc -O2 -c src/table.c -o table.o", M.SECOND_ERROR }
  return M.join(M.progress(1, 100), first, M.progress(101, 102), second, last)
end

--- A GitHub Actions job with a step that passed and one that failed. Line 33 comes after a gap
--- of seven minutes, and the cause is on line 38.
function M.job()
  local lines = {}
  local function add(time, ...)
    for _, line in ipairs(M.join(...)) do
      table.insert(lines, ("2025-03-04T%s.0000000Z %s"):format(time, line))
    end
  end
  add("10:00:00", "##[group]Run ninja -C tools", "ninja -C tools", "##[endgroup]")
  add("10:00:01", M.progress(1, 26))
  add("10:00:02", "##[group]Run ninja -C build", "ninja -C build", "##[endgroup]")
  add("10:07:02", "[1/4] Linking C static library libslow.a")
  add("10:07:03", M.progress(2, 3), M.failure(), "##[error]Process completed with exit code 1.")
  return lines
end

function M.text(lines, line_end)
  line_end = line_end or "\n"
  return table.concat(lines, line_end) .. line_end
end

local function put(path, mode, content)
  vim.fn.mkdir(vim.fs.dirname(path), "p")
  local file = assert(io.open(path, mode))
  file:write(type(content) == "table" and M.text(content) or content)
  file:close()
end

--- Writes lines, or bytes as they are.
function M.write(path, content)
  put(path, "wb", content)
end

function M.append(path, content)
  put(path, "ab", content)
end

return M
