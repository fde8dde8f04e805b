--- The :Buildlog command.
local client = require("buildlog.client")
local diagnostics = require("buildlog.diagnostics")
local digest = require("buildlog.digest")
local documents = require("buildlog.documents")
local log = require("buildlog.log")
local message = require("buildlog.message")
local outline = require("buildlog.outline")

local M = {}

---@alias buildlog.Action fun(argument: string?)

--- Makes an action that needs a log or a digest in the current buffer.
---@param action fun(document: buildlog.Document, argument: string?)
---@return buildlog.Action
local function on_document(action)
  return function(argument)
    local document = documents.get()
    if document then
      action(document, argument)
    else
      message.warn("this buffer is not a log. :Buildlog start makes it one.")
    end
  end
end

--- Runs one of the server's commands on the document's log. Most report their own success.
---@param document buildlog.Document
---@param name string
---@param argument any
---@param on_result? fun(result: any)
local function execute(document, name, argument, on_result)
  local params =
    { command = "buildlog." .. name, arguments = { document.uri, argument or vim.NIL } }
  client.ask(document, "workspace/executeCommand", params, on_result or function() end)
end

---@return integer
local function cursor_line()
  return vim.fn.line(".") - 1
end

--- The absolute path of a file that the user named, or nil after saying that it is none.
---@param name string
---@return string?
local function readable(name)
  local path = vim.fs.abspath(vim.fs.normalize(name))
  if vim.fn.filereadable(path) == 1 then
    return path
  end
  message.warn("cannot read " .. path)
end

---@param name string
---@return buildlog.Action
local function copy(name)
  return on_document(function(document)
    execute(document, name, cursor_line())
  end)
end

---@type table<string, buildlog.Action>
local actions = {
  ["copy-command"] = copy("copyCommand"),
  ["copy-excerpt"] = copy("copyExcerpt"),
  outline = on_document(outline.show),
  stop = on_document(log.stop),
}

function actions.start()
  if vim.bo.buftype == "terminal" then
    -- A terminal redraws and drops its lines, so take a copy.
    local lines = vim.api.nvim_buf_get_lines(0, 0, -1, true)
    vim.api.nvim_set_current_buf(vim.api.nvim_create_buf(true, true))
    vim.api.nvim_buf_set_lines(0, 0, -1, true, lines)
  end
  log.start(vim.api.nvim_get_current_buf())
end

actions.verdict = on_document(function(document)
  if not document.summary then
    return message.info("the log is not analysed yet")
  end
  local lines = vim.split(document.summary.details, "\n", { trimempty = true })
  vim.lsp.util.open_floating_preview(lines, "markdown", { focus_id = "buildlog.verdict" })
end)

actions.next = on_document(function(document)
  execute(document, "nextCause", cursor_line(), function(location)
    if not location then
      message.info("this log shows no cause of a failure")
    end
  end)
end)

actions.source = on_document(function(document)
  if documents.is_digest(document) then
    digest.go_to_log(document)
  else
    vim.lsp.buf.definition()
  end
end)

actions.silence = on_document(function(document, rule)
  rule = rule or diagnostics.rule_at(document, cursor_line())
  if not rule then
    return message.warn("there is no problem on this line")
  end
  execute(document, "silenceRule", rule)
end)

actions.compare = on_document(function(document, name)
  local path = name and readable(name)
  if name and not path then
    return
  end
  execute(document, "compare", path and vim.uri_from_fname(path), function(result)
    local lines = { path and "compared with " .. name or "no longer compared" }
    for _, change in ipairs(result and result.versions or {}) do
      table.insert(lines, ("  %s: %s → %s"):format(change.package, change.before, change.after))
    end
    message.info(table.concat(lines, "\n"))
  end)
end)

function actions.digest(name)
  if not name then
    return on_document(function(document)
      digest.open(document.log_uri)
    end)()
  end
  local path = readable(name)
  if path then
    digest.open(vim.uri_from_fname(path))
  end
end

---@return string[]
local function action_names()
  local names = vim.tbl_keys(actions)
  table.sort(names)
  return names
end

---@param words string[]
function M.run(words)
  local action = actions[words[1] or "verdict"]
  if action then
    action(words[2] and table.concat(words, " ", 2))
  else
    message.warn(("%q is none of %s"):format(words[1], table.concat(action_names(), ", ")))
  end
end

---@param lead string the word being typed
---@param line string
---@return string[]
function M.complete(lead, line)
  local action = line:match("Buildlog%s+(%S+)%s")
  if action == "compare" or action == "digest" then
    return vim.tbl_map(vim.fn.fnameescape, vim.fn.getcompletion(lead, "file"))
  end
  return vim.tbl_filter(function(name)
    return not action and vim.startswith(name, lead)
  end, action_names())
end

return M
