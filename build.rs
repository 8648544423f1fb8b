//! Chooses the weights to build in: those that `make EVALFILE=path` names, or else the project's.
//! For a cluster it also sums up the source, by which the ranks know that they are one build.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-env-changed=PLUMBLINE_EVALFILE");
    let named = std::env::var("PLUMBLINE_EVALFILE").ok().filter(|path| !path.is_empty());
    // The project's are named from `src/eval`, since a copy of a checkout reuses this script's output.
    let path = named.map_or(Ok("weights.txt".into()), std::path::absolute)?;
    println!("cargo::rustc-env=BUILT_IN_WEIGHTS={}", path.display());
    #[cfg(feature = "cluster")]
    println!("cargo::rustc-env=SOURCE_CHECKSUM={:016x}", source_checksum()?);
    Ok(())
}

#[cfg(feature = "cluster")]
fn source_checksum() -> std::io::Result<u64> {
    use std::hash::Hasher;

    println!("cargo::rerun-if-changed=src");
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(&std::fs::read("Cargo.lock")?);
    hasher.write_u8(cfg!(feature = "spsa").into());
    for entry in walkdir::WalkDir::new("src").sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            hasher.write(&std::fs::read(path)?);
        }
    }
    Ok(hasher.finish())
}
