//! The `aislewise` program.

fn main() -> std::process::ExitCode {
    aislewise::cli::run()
}
