//! The `tilecount` program.

fn main() -> std::process::ExitCode {
    tilecount::command_line(std::env::args_os()).into()
}
