--- Adds to a buffer what was appended to its file, without reading the rest again.
local M = {}

--- So much is added at a time, to keep the editor responsive.
local STEP_BYTES = 2 * 1024 * 1024
--- So many lines before the last must still be in the file for it to count as appended to.
local ANCHOR_LINES = 16

--- Replaces each byte that is not UTF-8 with "?", as Neovim does when it reads a file.
---@param text string
---@return string
local function to_utf8(text)
  return (
    text:gsub("([\128-\255])([\128-\191]*)", function(lead, rest)
      local byte = lead:byte()
      local length = byte >= 0xF0 and 3 or byte >= 0xE0 and 2 or 1
      if byte < 0xC2 or byte > 0xF4 or #rest < length then
        return ("?"):rep(1 + #rest)
      end
      return lead .. rest:sub(1, length) .. ("?"):rep(#rest - length)
    end)
  )
end

--- Whether a byte of the buffer is a byte of the file, and the server's copy ends in a newline.
---@param buf integer
---@return boolean
local function mirrors_file(buf)
  local options = vim.bo[buf]
  return (options.fileencoding == "" or options.fileencoding == "utf-8")
    and options.endofline
    and not options.binary
    -- The first bytes of an empty file are yet to tell its encoding and line ends.
    and vim.api.nvim_buf_get_offset(buf, vim.api.nvim_buf_line_count(buf)) > 1
end

--- Where a 0-based line of the buffer begins in the file.
---@param buf integer
---@param line integer
---@return integer
local function file_offset(buf, line)
  local options = vim.bo[buf]
  return vim.api.nvim_buf_get_offset(buf, line)
    + (options.fileformat == "dos" and line or 0)
    + (options.bomb and 3 or 0)
end

---@param path string
---@param offset integer
---@param length integer
---@return string?
local function read(path, offset, length)
  local file = vim.uv.fs_open(path, "r", 0)
  if not file then
    return nil
  end
  local bytes = vim.uv.fs_read(file, length, offset)
  vim.uv.fs_close(file)
  return bytes
end

--- Changes lines as a read does: not as an edit, which could be undone or would need saving.
---@param buf integer
---@param from integer 0-based; the lines from here on are replaced
---@param lines string[]
function M.set_lines(buf, from, lines)
  local options = vim.bo[buf]
  local modifiable, readonly = options.modifiable, options.readonly
  local undolevels = options.undolevels
  options.modifiable, options.readonly, options.undolevels = true, false, -1
  vim.api.nvim_buf_set_lines(buf, from, -1, true, lines)
  options.modifiable, options.readonly, options.undolevels = modifiable, readonly, undolevels
  options.modified = false
end

--- Adds the next piece of the file. The last line is always read again: it may have been half.
---@param buf integer
---@return "done"|"more"|"mismatch" result "mismatch" if the file must be read anew
function M.step(buf)
  if not mirrors_file(buf) then
    return "mismatch"
  end
  local count = vim.api.nvim_buf_line_count(buf)
  local first = math.max(count - 1 - ANCHOR_LINES, 0)
  local offset = file_offset(buf, first)
  local length = file_offset(buf, count) - offset + STEP_BYTES
  local bytes = read(vim.api.nvim_buf_get_name(buf), offset, length)
  if not bytes then
    return "mismatch"
  end

  local lines = vim.split(to_utf8(bytes), "\n", { plain = true })
  local unfinished = table.remove(lines)
  if vim.bo[buf].fileformat == "dos" then
    for index, line in ipairs(lines) do
      if not vim.endswith(line, "\r") then
        return "mismatch"
      end
      lines[index] = line:sub(1, -2)
    end
  end
  if unfinished ~= "" then
    table.insert(lines, unfinished)
  end

  local known = vim.api.nvim_buf_get_lines(buf, first, count, true)
  local same = 0
  while same < #known and lines[same + 1] == known[same + 1] do
    same = same + 1
  end
  if same < #known - 1 or #lines < #known then
    return "mismatch"
  end
  if same < #lines then
    M.set_lines(buf, first + same, vim.list_slice(lines, same + 1))
  end
  return #bytes == length and "more" or "done"
end

return M
