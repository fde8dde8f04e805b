//! Shell completions and the man page.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::options::Options;

pub fn completions(out: &mut impl Write, shell: Shell) -> io::Result<()> {
    // The generator panics if it cannot write, as on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Options::command(), env!("CARGO_PKG_NAME"), &mut script);
    out.write_all(&script)
}

/// One page with a section for each command, where the generator would refer to a page for each.
pub fn man_page(out: &mut impl Write) -> io::Result<()> {
    let mut program = Options::command().disable_help_subcommand(true);
    program.build();
    let page = Man::new(program.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_description_section(out)?;
    page.render_options_section(out)?;
    for command in program.get_subcommands() {
        let page = Man::new(command.clone());
        let mut sections = Vec::new();
        page.render_synopsis_section(&mut sections)?;
        page.render_description_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        writeln!(out, ".SH \"COMMAND: {}\"", command.get_name())?;
        for line in String::from_utf8_lossy(&sections).lines() {
            writeln!(out, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
    }
    page.render_extra_section(out)?;
    page.render_version_section(out)
}
