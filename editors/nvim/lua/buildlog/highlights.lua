--- The plugin's highlight groups.
local M = {}

local LINKS = {
  BuildlogPrefix = "Comment",
  BuildlogPath = "Directory",
  BuildlogError = "DiagnosticError",
  BuildlogWarning = "DiagnosticWarn",
  BuildlogSuccess = "DiagnosticOk",
  BuildlogFoldLabel = "Special",
  BuildlogFailed = "DiagnosticError",
  BuildlogPassed = "DiagnosticOk",
  BuildlogUnknown = "DiagnosticInfo",
}

--- Neovim's own palette, for a colour scheme that sets no terminal colours. Black and white are
--- left out: one of them is the background.
local HUES = { "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan" }

--- The groups made for colour codes so far.
---@type table<string, { color: integer|string|nil, bold: boolean }>
local made = {}

---@param color integer|string|nil
---@return string?
local function foreground(color)
  if type(color) ~= "number" then
    return color --[[@as string?]]
  end
  local hue = HUES[color % 8]
  local shade = vim.o.background == "dark" and "NvimLight" or "NvimDark"
  return hue and (vim.g["terminal_color_" .. color] or shade .. hue)
end

---@param name string
---@param style { color: integer|string|nil, bold: boolean }
local function define(name, style)
  local color = style.color
  vim.api.nvim_set_hl(0, name, {
    fg = foreground(color),
    ctermfg = type(color) == "number" and HUES[color % 8] and color or nil,
    bold = style.bold,
  })
end

--- The group for a colour code.
---@param color integer|string|nil 0 to 15, or "#rrggbb"
---@param bold boolean
---@return string
function M.for_color(color, bold)
  if type(color) == "string" then
    -- Four bits a channel: Neovim has room for 20,000 groups, and a log may have more colours.
    color = color:gsub("(%x)%x", "%1%1")
  end
  local name = ("BuildlogColor%s%s"):format(
    tostring(color or ""):gsub("#", "x"),
    bold and "B" or ""
  )
  if not made[name] then
    made[name] = { color = color, bold = bold }
    define(name, made[name])
  end
  return name
end

local function define_all()
  for name, link in pairs(LINKS) do
    vim.api.nvim_set_hl(0, name, { link = link, default = true })
  end
  for name, style in pairs(made) do
    define(name, style)
  end
end

define_all()
vim.api.nvim_create_autocmd("ColorScheme", {
  group = vim.api.nvim_create_augroup("buildlog.highlights", {}),
  callback = define_all,
})

return M
