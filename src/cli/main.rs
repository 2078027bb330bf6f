//! The `aislewise` program.

fn main() -> std::process::ExitCode {
    aislewise::internal::run_command_line()
}
