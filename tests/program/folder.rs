//! A scratch folder, and shell scripts that run the program in it.
#![cfg(unix)]

use std::fs;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

use crate::host::Run;

pub const GAME: &str = "[White \"a\"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n";

/// A scratch folder with the game in `g`.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("g", GAME);
        folder
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// In the script, `$P` is the program and `$A` its quickest `annotate`.
    pub fn start(&self, script: &str) -> Child {
        let program = env!("CARGO_BIN_EXE_plumbline");
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).current_dir(self.0.path());
        shell.env("P", program).env("A", format!("{program} annotate --depth 2"));
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn run(&self, script: &str) -> Run {
        self.start(script).wait_with_output().unwrap().into()
    }

    /// Starts a command whose input begins with a title, and waits for the complaint about that.
    pub fn start_work(&self, script: &str, input: &str) -> Child {
        let mut child = self.start(script);
        child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
        child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        child
    }
}

pub fn signal(child: &Child, name: &str) {
    Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap();
}

pub fn is_annotated(text: &str) -> bool {
    text.contains("[%eval") && text.contains("Qxf7#")
}
