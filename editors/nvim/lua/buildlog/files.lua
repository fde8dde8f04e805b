--- Which files are logs, and how Neovim reads them.
local M = {}

--- Lua patterns for a whole file name, with their priority in `vim.filetype.add`. Below zero,
--- a type that Neovim knows for the file wins. It would take `build.log.1` for a manual page.
local NAMES = {
  [".*%.log"] = -1,
  [".*%.log%.%d+"] = 1,
  [".*%.log%.old"] = -1,
  [".*[.-]log%.txt"] = 1,
  [".*%.buildlog"] = 1,
  ["buildlog.*%.txt"] = 1,
  ["job%-logs%.txt"] = 1,
  ["consoleText"] = 1,
  ["consoleText%.txt"] = 1,
  ["consoleFull"] = 1,
  ["nohup%.out"] = 1,
  ["slurm%-.*%.out"] = 1,
  ["slurm%-.*%.err"] = 1,
  [".*%.[oe]%d%d%d%d+"] = 1,
  ["spack%-build.*%-out%.txt"] = 1,
  ["log%.do_.*"] = 1,
  [".*_%d.*_.*%.build"] = 1,
}

function M.add_filetypes()
  local patterns = {}
  for pattern, priority in pairs(NAMES) do
    patterns[pattern] = { "buildlog", { priority = priority } }
  end
  vim.filetype.add({ pattern = patterns })
end

---@param path string
---@return boolean
function M.is_log_name(path)
  local name = vim.fs.basename(path)
  return vim.iter(NAMES):any(function(pattern)
    return name:find("^" .. pattern .. "$") ~= nil
  end)
end

--- Makes the read that is about to begin see the text that the server sees in the file. Left
--- alone, one stray byte turns the whole log into Latin-1, and "mac" ends lines at a lone CR.
--- Both options are global, so they are put back afterwards.
function M.read_as_log()
  local encodings, formats = vim.go.fileencodings, vim.go.fileformats
  if encodings == vim.api.nvim_get_option_info2("fileencodings", {}).default then
    vim.go.fileencodings = "ucs-bom,utf-8"
  end
  vim.opt.fileformats:remove("mac")

  local restored = false
  local function restore()
    if not restored then
      restored = true
      vim.go.fileencodings, vim.go.fileformats = encodings, formats
    end
  end
  vim.api.nvim_create_autocmd("BufReadPost", { once = true, callback = restore })
  -- A read that fails has no BufReadPost.
  vim.schedule(restore)
end

return M
