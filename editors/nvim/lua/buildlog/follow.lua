--- Keeps a buffer in step with a file that a running build writes.
--- It polls, since change events miss a rotated file and writes from another host of a cluster.
local append = require("buildlog.append")
local documents = require("buildlog.documents")

local M = {}

local INTERVAL_MS = 400

---@type table<integer, uv.fs_stat.result?>
local before_read = {}

---@param before uv.fs_stat.result
---@param now uv.fs_stat.result
---@return boolean
local function is_same(before, now)
  return before.ino == now.ino
    and before.size == now.size
    and vim.deep_equal(before.mtime, now.mtime)
end

--- Runs `change`, and keeps at the end each window whose cursor was there, as `tail -f` does.
---@param buf integer
---@param change function
---@return any result that of `change`
local function keeping_tail(buf, change)
  local last = vim.api.nvim_buf_line_count(buf)
  local tailing = vim.tbl_filter(function(win)
    return last > 1
      and vim.api.nvim_win_call(win, function()
        return math.max(vim.fn.line("."), vim.fn.foldclosedend(".")) == last
      end)
  end, vim.fn.win_findbuf(buf))
  local result = change()
  if vim.api.nvim_buf_line_count(buf) ~= last then
    for _, win in ipairs(tailing) do
      vim.api.nvim_win_set_cursor(win, { vim.api.nvim_buf_line_count(buf), 0 })
    end
  end
  return result
end

--- Reads the file anew, which ends its document and starts the next.
---@param buf integer
local function reload(buf)
  keeping_tail(buf, function()
    vim.api.nvim_buf_call(buf, function()
      vim.cmd("silent keepalt keepjumps edit")
    end)
  end)
end

--- Whether a change of the buffer would get in the user's way just now.
---@param buf integer
---@return boolean
local function is_busy(buf)
  return vim.bo[buf].modified
    or vim.fn.getcmdwintype() ~= ""
    or (vim.api.nvim_get_current_buf() == buf and vim.fn.mode():find("^[iR]") ~= nil)
end

--- Keeps Neovim from reading the whole file again on every :checktime and return of focus.
---@param document buildlog.Document
local function take_over_checks(document)
  vim.bo[document.buf].autoread = false
  vim.api.nvim_create_autocmd("FileChangedShell", {
    group = document.group,
    buffer = document.buf,
    callback = function()
      vim.v.fcs_choice = vim.v.fcs_reason == "conflict" and "ask" or ""
    end,
  })
end

--- Notes the file's state before Neovim reads it, so that a change during the read is seen.
---@param buf integer
function M.note_read(buf)
  before_read[buf] = vim.uv.fs_stat(vim.api.nvim_buf_get_name(buf))
end

--- Follows the file for as long as the document is open.
---@param document buildlog.Document
---@param on_append fun()
function M.start(document, on_append)
  local buf = document.buf
  local path = vim.api.nvim_buf_get_name(buf)
  local seen = before_read[buf] or vim.uv.fs_stat(path)
  before_read[buf] = nil
  -- A buffer that is made a log on command may have been read long ago.
  local behind = true

  ---@param now uv.fs_stat.result
  local function catch_up(now)
    local changed = not (seen and is_same(seen, now))
    if changed and not (seen and now.ino == seen.ino and now.size > seen.size) then
      return reload(buf)
    end
    if changed or behind then
      local tick = vim.b[buf].changedtick
      local result = keeping_tail(buf, function()
        return append.step(buf)
      end)
      if result == "mismatch" and changed then
        return reload(buf)
      end
      seen, behind = now, result == "more"
      if vim.b[buf].changedtick ~= tick then
        on_append()
      end
    end
  end

  local function poll()
    vim.uv.fs_stat(
      path,
      vim.schedule_wrap(function(_, now)
        if not documents.is_open(document) then
          return
        end
        -- Between two files of a rotation there is none, and the buffer keeps the old one.
        if now and now.type == "file" and not is_busy(buf) then
          catch_up(now)
        else
          behind = false
        end
        vim.defer_fn(poll, behind and 10 or INTERVAL_MS)
      end)
    )
  end

  take_over_checks(document)
  vim.api.nvim_create_autocmd("BufWritePost", {
    group = document.group,
    buffer = buf,
    callback = function()
      seen = vim.uv.fs_stat(path)
    end,
  })
  vim.defer_fn(poll, INTERVAL_MS)
end

return M
