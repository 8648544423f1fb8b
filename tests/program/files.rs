//! What the commands do to files, links, pipes and terminals, also when a signal comes.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use crate::folder::{Folder, GAME, is_annotated, signal};
use crate::host::{Host, Run, START};

#[test]
fn links_and_pipes_are_written_through() {
    let folder = Folder::new();
    let done = folder.run(
        "set -e; mkdir d; ln -s new d/dangling; ln -s d/dangling chain; $A g --out chain
         cp g old; ln -s old soft; $A g --out soft
         cp g one; ln one two; $A g --out one
         mkfifo pipe; cat pipe > piped & $A g --out pipe; wait
         test -L chain -a -L d/dangling -a -L soft -a -p pipe
         $A g --out quiet --html -",
    );
    assert!(done.code == Some(0) && !done.stderr.contains("plumbline: "));
    assert!(done.stdout.ends_with("</html>\n"));
    assert!(["d/new", "old", "two", "piped"].iter().all(|name| is_annotated(&folder.read(name))));
    assert_eq!(folder.run("ln -s loop loop; $A g --out loop || test -L loop").code, Some(0));
}

#[test]
fn no_output_destroys_games() {
    for command in [
        "$A g --out d/../z --html z",
        "$A - --html g < g",
        "$A other --html g",
        "$A other --html link",
        "$A g >> g",
        "$A - < g >> g",
        "$A g --html -",
        "$A g other --out g",
        "$A g --json --out g",
        "$A other --json --out g",
        "$A other --puzzles g",
        "$A other --puzzles z --html z",
        "$A other missing --out g",
        "$P tune other --out g",
        "chmod a-w g; $A g --out g",
    ] {
        let folder = Folder::new();
        let refused = folder.run(&format!("mkdir d; cp g other; ln -s g link; {command}"));
        assert!(refused.code == Some(1) && refused.stderr.starts_with("plumbline: "), "{command}");
        assert_eq!((folder.read("g"), folder.names().len()), (GAME.to_owned(), 4), "{command}");
    }
    assert_eq!(Folder::new().run("$A g --html page && $A g --html page").code, Some(0));
}

/// The ACL and the other attributes belong to the inode.
#[test]
fn a_file_annotated_in_place_keeps_its_inode_mode_and_owner() {
    let folder = Folder::new();
    fs::set_permissions(folder.path("g"), fs::Permissions::from_mode(0o640)).unwrap();
    // Only root can give a file away.
    let _ = std::os::unix::fs::chown(folder.path("g"), Some(4321), Some(4321));
    let traits =
        || folder.path("g").metadata().map(|it| (it.mode(), it.uid(), it.gid(), it.ino())).unwrap();
    let before = traits();
    folder.run("$A g --out g");
    assert!(is_annotated(&folder.read("g")));
    assert_eq!((traits(), folder.names()), (before, vec!["g".to_owned()]));
}

#[test]
fn a_version_saved_during_the_run_is_kept() {
    let folder = Folder::new();
    let child = folder.start_work("exec $A - --out g", &format!("Title\n\n{GAME}"));
    folder.write("g", "saved meanwhile");
    let done = Run::from(child.wait_with_output().unwrap());
    assert!(done.code == Some(1) && done.stderr.contains("g.new"));
    assert!(folder.read("g") == "saved meanwhile" && is_annotated(&folder.read("g.new")));
}

#[test]
fn every_signal_keeps_every_game_and_leaves_no_draft() {
    for (name, status) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let folder = Folder::new();
        folder.write("g", format!("Title\n\n{}", GAME.repeat(5)));
        folder.run("$A g --html page");
        let earlier = folder.read("page");
        let mut child = folder.start_work("exec $P annotate g --out g --html page --time 1000", "");
        signal(&child, name);
        // A test run under `nohup` passes its deafness on.
        if name == "HUP" {
            std::thread::sleep(std::time::Duration::from_millis(500));
            signal(&child, "TERM");
        }
        assert!([status, 143].contains(&child.wait().unwrap().code().unwrap()));
        assert_eq!(folder.read("g").matches("4. Qxf7# 1-0").count(), 5);
        assert_eq!(folder.names(), ["g", "page", "page.new"]);
        assert_eq!(folder.read("page"), earlier);
    }
}

#[test]
fn the_first_ctrl_c_ends_a_wait_for_input() {
    let folder = Folder::new();
    for (out, written) in [("new", "new"), ("g", "g.new")] {
        let script = format!("exec $A - --out {out}");
        let mut child = folder.start_work(&script, &format!("Title\n\n{GAME}"));
        let _open = child.stdin.take();
        signal(&child, "INT");
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(folder.read(written).contains("Qxf7#") && folder.read("g") == GAME);
    }
}

#[test]
fn standard_output_that_takes_no_more_is_an_error() {
    let folder = Folder::new();
    folder.write("labels", format!("{START} [1.0]"));
    // The file is already past the limit on size, which the other files stay below.
    fs::File::create(folder.path("full")).unwrap().set_len(1 << 26).unwrap();
    for command in [
        "$A g",
        "$P analyze --depth 2",
        "$P analyze labels --depth 2",
        "$P explain --depth 2",
        "$P tune labels --epochs 0 --out weights",
        "$P datagen --games 1 --nodes 9 --out games",
        "$P go depth 2",
        "$P --help",
    ] {
        let failed = folder.run(&format!("trap '' XFSZ; ulimit -f 20000; {command} >> full"));
        assert!(failed.code == Some(1) && failed.stderr.contains("too large"), "{command}");
    }
}

#[test]
fn a_guessed_encoding_is_told_and_the_original_is_kept() {
    let folder = Folder::new();
    let game = GAME.replace("\"a\"", "\"Михаил Ботвинник\"");
    let bytes = encoding_rs::WINDOWS_1251.encode(&game).0;
    folder.write("g", &bytes);
    let named = folder.run("$A g --encoding cp-1251");
    assert!(named.stdout.contains("Ботвинник") && !named.stderr.contains("plumbline: "));
    assert!(folder.run("$A g --out g").stderr.contains("read as windows-1251"));
    assert_eq!(folder.read("g"), named.stdout);
    assert_eq!(fs::read(folder.path("g.orig")).unwrap(), *bytes);

    let joined = [GAME.replace("\"a\"", "\"Grünfeld\"").as_bytes(), &bytes].concat();
    folder.write("two", &joined);
    folder.run("$A two --encoding cp-1251 --out two");
    assert!(["Grünfeld", "Ботвинник"].iter().all(|name| folder.read("two").contains(name)));
    assert_eq!(fs::read(folder.path("two.orig")).unwrap(), joined);
}

#[test]
fn no_escape_reaches_standard_error() {
    let folder = Folder::new();
    for command in ["$A 'a\x1b[2J'", "$A g --nodes 'a\x1b[2J'", "$A g --out 'a\x1b[2J/b'"] {
        let stderr = folder.run(command).stderr;
        assert!(stderr.contains('a') && !stderr.contains('\x1b'), "{command}");
    }
}

#[test]
fn a_pipe_in_the_place_of_a_file_does_not_hold_the_engine_up() {
    let (folder, mut host) = (Folder::new(), Host::new());
    folder.run("mkfifo pipe KQvK.rtbw");
    for option in ["BookFile", "EvalFile", "Debug Log File"] {
        assert!(host.set(option, folder.path("pipe").display()).mentions(option));
    }
    assert!(host.set("SyzygyPath", folder.path("").display()).mentions("not an ordinary file"));
    host.send(&format!("genfens 1 seed 1 book {}\nquit", folder.path("pipe").display()));
    assert!(host.finish()[0].contains("not an ordinary file"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_hosts_bytes_name_a_folder() {
    use std::os::unix::ffi::OsStrExt;
    let (folder, mut host) = (Folder::new(), Host::new());
    let raw = folder.path("").join(std::ffi::OsStr::from_bytes(b"\xc1\xe0\xe7\xfb"));
    fs::create_dir(&raw).unwrap();
    host.write(&[b"setoption name SyzygyPath value ", raw.as_os_str().as_bytes()].concat());
    host.send(" \r\nisready");
    assert_eq!(host.until("readyok").0, ["info string found 0 tablebase files", "readyok"]);
}

#[test]
#[cfg(target_os = "linux")]
fn threads_without_memory_are_reported_and_the_engine_plays_on() {
    // The threads race for the memory, so one run proves little.
    for kibibytes in [150_000, 333_000, 512_000].repeat(8) {
        let commands =
            "'setoption name Threads value 64' 'setoption name Mobility value 90' 'go nodes 9000'";
        let done = Folder::new().run(&format!("ulimit -v {kibibytes}; $P {commands}"));
        assert_eq!(done.code, Some(0), "{}", done.stderr);
        assert!(done.stdout.contains("threads would start") && done.stdout.contains("bestmove"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_looser_limit_on_memory_never_does_worse() {
    for kibibytes in (150_000..=450_000).step_by(25_000) {
        let done = Folder::new().run(&format!("ulimit -v {kibibytes}; $A g"));
        assert!(done.code == Some(0) && is_annotated(&done.stdout), "{kibibytes}: {}", done.stderr);
    }
}
