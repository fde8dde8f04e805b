fn main() -> std::process::ExitCode {
    buildlog_lsp::cli::run()
}
