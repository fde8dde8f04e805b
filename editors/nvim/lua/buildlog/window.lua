--- How a log is shown: window options, the verdict's bars and the keys.
local bars = require("buildlog.bars")
local config = require("buildlog.config")
local documents = require("buildlog.documents")
local popup = require("buildlog.popup")
require("buildlog.highlights")

local M = {}

local LOG_KEYS = { ["]e"] = "next", gd = "source", gO = "outline" }
local DIGEST_KEYS = { ["]e"] = "next", gd = "source", ["<CR>"] = "source" }

--- Whether the user, or another plugin, has set an option of the window.
---@param win integer
---@param name string
---@return boolean
local function is_taken(win, name)
  return vim.wo[win][name] ~= vim.api.nvim_get_option_info2(name, {}).default
end

---@param document buildlog.Document
---@param win integer
local function set_options(document, win)
  local options, settings = vim.wo[win][0], config.get()
  if settings.winbar and not is_taken(win, "winbar") and vim.api.nvim_win_get_height(win) > 1 then
    options.winbar = bars.WINBAR
  end
  if settings.statusline and not is_taken(win, "statusline") then
    options.statusline = bars.statusline()
  end
  if documents.is_digest(document) then
    -- Its rows carry the log's line numbers.
    options.number, options.relativenumber, options.wrap = false, false, false
  elseif not vim.wo[win].diff then
    options.foldmethod, options.foldenable = "manual", true
    options.foldtext = "v:lua.require'buildlog.folds'.text()"
    options.conceallevel, options.concealcursor = 3, "nc"
    vim.api.nvim_win_call(win, function()
      local fill = vim.tbl_extend("keep", vim.opt.fillchars:get(), { fold = " " })
      vim.opt_local.fillchars = fill
    end)
  end
end

---@param document buildlog.Document
---@return table<string, string>
local function keys_of(document)
  return documents.is_digest(document) and DIGEST_KEYS or LOG_KEYS
end

--- Maps the keys that the user has not mapped. Neovim's own gO would drop each step's status.
---@param document buildlog.Document
local function map_keys(document)
  for key, command in pairs(keys_of(document)) do
    local mapping = vim.api.nvim_buf_call(document.buf, function()
      return vim.fn.maparg(key, "n", false, true)
    end)
    if vim.tbl_isempty(mapping) or mapping.desc == "vim.lsp.buf.document_symbol()" then
      local options = { buffer = document.buf, desc = "Buildlog " .. command }
      vim.keymap.set("n", key, ("<Cmd>Buildlog %s<CR>"):format(command), options)
    end
  end
end

--- Sets up the buffer, and each window that shows it now or later.
---@param document buildlog.Document
function M.set_up(document)
  local function set_up_windows()
    for _, win in ipairs(vim.fn.win_findbuf(document.buf)) do
      set_options(document, win)
    end
  end
  set_up_windows()
  vim.api.nvim_create_autocmd("BufWinEnter", {
    group = document.group,
    buffer = document.buf,
    callback = set_up_windows,
  })
  vim.api.nvim_create_autocmd("FileType", {
    group = document.group,
    pattern = "markdown",
    callback = function(event)
      local win = vim.fn.bufwinid(event.buf)
      if vim.b[document.buf].lsp_floating_preview == win then
        popup.tidy(win)
      end
    end,
  })
  if config.get().keymaps then
    map_keys(document)
  end
end

--- Gives the buffer's keys and windows back to the user's settings.
---@param document buildlog.Document
function M.restore(document)
  for _, mapping in ipairs(vim.api.nvim_buf_get_keymap(document.buf, "n")) do
    if vim.startswith(mapping.desc or "", "Buildlog ") then
      vim.keymap.del("n", mapping.lhs, { buffer = document.buf })
    end
  end
  for _, win in ipairs(vim.fn.win_findbuf(document.buf)) do
    vim.api.nvim_win_call(win, function()
      vim.cmd("setlocal foldmethod< foldenable< foldtext< conceallevel< concealcursor< fillchars<")
      for _, bar in ipairs({ "winbar", "statusline" }) do
        if vim.wo[bar]:find("require'buildlog", 1, true) then
          vim.wo[0][0][bar] = ""
        end
      end
    end)
  end
end

return M
