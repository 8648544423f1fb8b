//! The `plumbline` program.

fn main() -> std::process::ExitCode {
    env_logger::init();
    plumbline::run()
}
