//! Chooses the weights to build in: those that `make EVALFILE=path` names, or else the project's.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-env-changed=PLUMBLINE_EVALFILE");
    let named = std::env::var("PLUMBLINE_EVALFILE").ok().filter(|path| !path.is_empty());
    let path = std::path::absolute(named.as_deref().unwrap_or("src/eval/weights.txt"))?;
    println!("cargo::rustc-env=BUILT_IN_WEIGHTS={}", path.display());
    Ok(())
}
