//! The `polytwist` command.

fn main() -> std::process::ExitCode {
    polytwist::cli::main()
}
