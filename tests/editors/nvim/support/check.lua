--- Assertions, and waiting for them to hold.
local M = {}

local PATIENCE_MS = 60000

function M.equal(actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(("expected %s, got %s"):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

function M.contains(text, part)
  if not (text or ""):find(part, 1, true) then
    error(("expected %q in:\n%s"):format(part, text), 2)
  end
end

function M.lacks(text, part)
  if text:find(part, 1, true) then
    error(("did not expect %q in:\n%s"):format(part, text), 2)
  end
end

--- Runs the assertions again and again until they hold, and gives their result.
function M.eventually(assertions)
  local ok, result
  local patience = tonumber(vim.env.BUILDLOG_TEST_PATIENCE_MS) or PATIENCE_MS
  local deadline = vim.uv.hrtime() + patience * 1e6
  repeat
    ok, result = pcall(assertions)
  until ok or vim.uv.hrtime() > deadline or vim.wait(25)
  if not ok then
    error(result, 0)
  end
  return result
end

--- Waits until `get` gives the expected value.
function M.becomes(get, expected)
  M.eventually(function()
    M.equal(get(), expected)
  end)
end

--- Waits until the text that `get` gives contains `part`, and gives that text.
function M.shows(get, part)
  return M.eventually(function()
    local text = get()
    M.contains(text, part)
    return text
  end)
end

return M
