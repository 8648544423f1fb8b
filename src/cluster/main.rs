//! The `plumbline-cluster` program.

fn main() -> std::process::ExitCode {
    env_logger::init();
    plumbline::run_cluster()
}
