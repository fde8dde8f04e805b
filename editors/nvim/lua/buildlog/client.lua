--- Starts the server and takes its messages.
---
--- Neovim sends every buffer that is attached to a client, or none. So a project has up to two
--- clients: one that is sent the text, and one whose server reads the files itself.
local config = require("buildlog.config")
local diagnostics = require("buildlog.diagnostics")
local documents = require("buildlog.documents")
local message = require("buildlog.message")

local M = {}

M.NAME = "buildlog"
M.INSTALL_ADVICE = "Install it with `cargo install --locked --path .` in a clone of buildlog-lsp,"
  .. " or set vim.g.buildlog = { server = PATH }."

--- Each client's token types, by its id.
---@type table<integer, string[]>
M.token_types = {}

---@type table<string, lsp.Handler>
local handlers = {}

handlers["textDocument/publishDiagnostics"] = function(err, params, context)
  local document = documents.find(context.client_id, "uri", params.uri)[1]
  if document then
    document.diagnostics = params.diagnostics
    diagnostics.show(document)
  elseif vim.endswith(params.uri, ".toml") then
    -- Mistakes in site rules. Anything else is a log that no buffer shows.
    vim.lsp.diagnostic.on_publish_diagnostics(err, params, context)
  end
end

handlers["buildlog/summary"] = function(_, summary, context)
  for _, document in ipairs(documents.find(context.client_id, "log_uri", summary.uri)) do
    document.summary = summary
    document.on_summary()
    vim.api.nvim_exec_autocmds("User", {
      pattern = "BuildlogSummary",
      modeline = false,
      data = { buf = document.buf },
    })
  end
  vim.cmd.redrawstatus({ bang = true })
end

handlers["buildlog/copy"] = function(_, params)
  vim.fn.setreg('"', params.text)
  if vim.fn.has("clipboard") == 1 then
    vim.fn.setreg("+", params.text)
  end
end

handlers["window/showMessage"] = function(_, params)
  local is_grave = params.type <= vim.lsp.protocol.MessageType.Warning
  local show = is_grave and message.warn or message.info
  show(params.message)
end

handlers["$/progress"] = function(err, params, context)
  local percentage = params.value.percentage
  for _, document in ipairs(documents.of_client(context.client_id)) do
    document.activity = percentage and ("Reading the log: %d%%"):format(percentage) or nil
  end
  vim.cmd.redrawstatus({ bang = true })
  return vim.lsp.handlers["$/progress"](err, params, context)
end

-- Neovim's own handler would jump in the log's first window, not in the current one.
handlers["window/showDocument"] = function(err, params, context)
  local document = documents.find(context.client_id, "uri", params.uri)[1]
  if not (document and document == documents.get() and params.selection) then
    return vim.lsp.handlers["window/showDocument"](err, params, context)
  end
  vim.cmd("normal! m'")
  vim.fn.cursor(params.selection.start.line + 1, params.selection.start.character + 1)
  vim.cmd("normal! zv")
  return { success = true }
end

--- Takes from Neovim the features whose cost grows with the buffer; `buildlog.paint` has them.
---@param client vim.lsp.Client
local function limit_capabilities(client)
  local capabilities = assert(client.server_capabilities)
  M.token_types[client.id] =
    vim.tbl_get(capabilities, "semanticTokensProvider", "legend", "tokenTypes")
  capabilities.semanticTokensProvider = nil
  if client.config.name ~= M.NAME then
    capabilities.textDocumentSync = { openClose = false, change = 0 }
    capabilities.inlayHintProvider = nil
  end
end

---@param client_id integer
local function show_stopped(client_id)
  for _, document in ipairs(documents.of_client(client_id)) do
    document.summary = nil
    document.activity = "The server has stopped. :Buildlog start runs it again."
  end
  vim.cmd.redrawstatus({ bang = true })
end

---@return vim.lsp.Client[]
function M.running()
  return vim.tbl_filter(function(client)
    return vim.startswith(client.name, M.NAME)
  end, vim.lsp.get_clients())
end

--- The client for a log, started if need be. It may not be initialized yet.
---@param path? string the log's file
---@param from_disk boolean
---@return vim.lsp.Client?
function M.get(path, from_disk)
  local server = vim.fs.normalize(config.get().server)
  if vim.fn.executable(server) == 0 then
    message.warn_once(("cannot find %s. See :checkhealth buildlog"):format(server))
    return nil
  end
  local capabilities = vim.lsp.protocol.make_client_capabilities()
  capabilities.general.positionEncodings = { "utf-8" }
  local id = vim.lsp.start({
    name = from_disk and M.NAME .. "-files" or M.NAME,
    cmd = { server, "--stdio" },
    root_dir = path and vim.fs.root(path, { ".git", ".buildlog.toml" }) or vim.fn.getcwd(),
    capabilities = capabilities,
    init_options = { extensions = true, rangeTokensOnly = true },
    handlers = handlers,
    on_init = limit_capabilities,
    on_exit = function(_, _, client_id)
      vim.schedule(function()
        show_stopped(client_id)
      end)
    end,
  }, { attach = false })
  return id and vim.lsp.get_client_by_id(id)
end

--- Sends a message of the protocol's extensions, which Neovim's annotations do not know.
---@param document buildlog.Document
---@param method any
local function notify_of_log(document, method)
  document.client:notify(method, { uri = document.log_uri })
end

--- The documents that read the same file from disk: a log and its digest.
---@param document buildlog.Document
---@return buildlog.Document?
local function twin(document)
  return vim
    .iter(documents.find(document.client.id, "log_uri", document.log_uri))
    :find(function(other)
      return other ~= document
    end)
end

--- Registers a document and attaches its buffer.
---@param document buildlog.Document
---@param on_attach fun() called once the server is ready for requests
function M.attach(document, on_attach)
  documents.add(document)
  vim.api.nvim_create_autocmd("LspAttach", {
    group = document.group,
    buffer = document.buf,
    callback = function(event)
      if event.data.client_id ~= document.client.id then
        return false
      end
      -- Opening reads the file again, which a digest of an open log can do without.
      if document.from_disk and not (documents.is_digest(document) and twin(document)) then
        notify_of_log(document, "buildlog/openFile")
      end
      on_attach()
      return true
    end,
  })
  vim.lsp.buf_attach_client(document.buf, document.client.id)
end

---@param document buildlog.Document
function M.detach(document)
  documents.remove(document)
  local client = document.client
  if vim.lsp.buf_is_attached(document.buf, client.id) then
    vim.lsp.buf_detach_client(document.buf, client.id)
  end
  if document.from_disk and client.initialized then
    if documents.is_digest(document) then
      client:notify("textDocument/didClose", { textDocument = { uri = document.uri } })
    end
    if not twin(document) then
      notify_of_log(document, "buildlog/closeFile")
    end
  end
end

--- Asks the server, and drops the answer if the document has gone meanwhile.
---@param document buildlog.Document
---@param method any
---@param params table
---@param on_answer fun(result: any, err: lsp.ResponseError?)
function M.request(document, method, params, on_answer)
  document.client:request(method, params, function(err, result)
    if documents.is_open(document) then
      on_answer(result, err)
    end
  end, document.buf)
end

--- Asks on the user's behalf, so that a refusal is shown.
---@param document buildlog.Document
---@param method string
---@param params table
---@param on_result fun(result: any)
function M.ask(document, method, params, on_result)
  if not document.client.initialized or document.client:is_stopped() then
    return message.warn("the server is not running. See :checkhealth buildlog")
  end
  M.request(document, method, params, function(result, err)
    if err then
      message.warn(err.message)
    else
      on_result(result)
    end
  end)
end

return M
