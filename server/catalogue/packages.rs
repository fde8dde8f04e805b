//! Which package provides a well-known header, library or command.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The contents of `server/packages.toml`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Packages {
    /// Each manager's install command, with `{package}` for the name.
    managers: BTreeMap<String, String>,
    package: Vec<Package>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Package {
    header: Vec<String>,
    library: Vec<String>,
    command: Vec<String>,
    pkgconfig: Vec<String>,
    cmake: Vec<String>,
    names: BTreeMap<String, String>,
}

impl Package {
    fn provides(&self, kind: &str, name: &str) -> bool {
        let provided = match kind {
            "header" => &self.header,
            "library" => &self.library,
            "command" => &self.command,
            "pkgconfig" => &self.pkgconfig,
            "cmake" => &self.cmake,
            _ => return false,
        };
        // An entry that ends in a slash stands for every header in that folder.
        provided
            .iter()
            .any(|entry| entry.eq_ignore_ascii_case(name) || (entry.ends_with('/') && name.starts_with(entry.as_str())))
    }
}

impl Packages {
    /// The command with which `manager` installs what provides `name`.
    pub fn install_command(&self, manager: &str, kind: &str, name: &str) -> Option<String> {
        let package = self.package.iter().find(|package| package.provides(kind, name))?;
        Some(self.managers.get(manager)?.replace("{package}", package.names.get(manager)?))
    }
}
