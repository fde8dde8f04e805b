if vim.g.loaded_buildlog then
  return
end
vim.g.loaded_buildlog = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("buildlog: Neovim 0.11 or later is needed", vim.log.levels.ERROR)
  return
end

local files = require("buildlog.files")
files.add_filetypes()

local group = vim.api.nvim_create_augroup("buildlog", {})

vim.api.nvim_create_autocmd("BufReadPre", {
  group = group,
  callback = function(event)
    if vim.b[event.buf].buildlog_started or files.is_log_name(event.file) then
      files.read_as_log()
      require("buildlog.follow").note_read(event.buf)
    end
  end,
})

-- Plugins that highlight logs claim the same files under the name "log".
vim.api.nvim_create_autocmd("FileType", {
  group = group,
  pattern = { "buildlog", "log" },
  callback = function(event)
    -- Pickers set the file type on their preview buffers too.
    if vim.bo[event.buf].buftype == "" then
      require("buildlog.log").start(event.buf)
    end
  end,
})

-- A buffer of any file type stays a log when it is read again or renamed.
vim.api.nvim_create_autocmd({ "BufReadPost", "BufFilePost" }, {
  group = group,
  callback = function(event)
    if vim.b[event.buf].buildlog_started then
      require("buildlog.log").start(event.buf)
    end
  end,
})

vim.api.nvim_create_autocmd("BufReadCmd", {
  group = group,
  pattern = "buildlog://*",
  callback = function(event)
    require("buildlog.digest").read(event.buf)
  end,
})

vim.api.nvim_create_user_command("Buildlog", function(command)
  require("buildlog.commands").run(command.fargs)
end, {
  nargs = "*",
  desc = "Read a build log",
  complete = function(lead, line)
    return require("buildlog.commands").complete(lead, line)
  end,
})
