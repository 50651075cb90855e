use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::files_under;

/// Each `$ command` of a page's `console` blocks, with the lines shown after it.
fn examples(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut examples: Vec<(&str, Vec<&str>)> = Vec::new();
    for block in page.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
        for line in block.lines() {
            match line.strip_prefix("$ ") {
                Some(command) => examples.push((command, Vec::new())),
                None => examples.last_mut().unwrap().1.push(line),
            }
        }
    }
    examples
}

#[test]
fn the_commands_of_the_manual_print_what_it_shows() {
    let binary = Path::new(env!("CARGO_BIN_EXE_polytwist"));
    let search_path = format!("{}:{}", binary.parent().unwrap().display(), env::var("PATH").unwrap());
    let mut commands = 0;
    for path in [files_under("README.md", "md"), files_under("docs", "md")].concat() {
        let (page, folder) = (fs::read_to_string(&path).unwrap(), tempfile::tempdir().unwrap());
        for (command, shown) in examples(&page) {
            let mut shell = Command::new("bash");
            shell
                .args(["-o", "pipefail", "-c", &format!("exec 2>&1; {command}")])
                .current_dir(&folder)
                .stdin(Stdio::null());
            let output = shell
                .env("PATH", &search_path)
                .env("POLYTWIST_CACHE", folder.path().join("cache"))
                .output()
                .unwrap();
            let printed = String::from_utf8(output.stdout).unwrap();
            let context = format!("{}: {command}\n{printed}", path.display());
            assert_eq!(
                output.status.success(),
                !shown.iter().any(|line| line.starts_with("error")),
                "{context}"
            );
            // `…` stands for the rest of a line, or for lines left out.
            let mut lines = printed.lines();
            for line in shown.iter().filter(|line| **line != "…") {
                let fits = |printed: &str| {
                    line.strip_suffix('…').map_or(printed == *line, |start| printed.starts_with(start))
                };
                assert!(lines.any(fits), "missing `{line}` in {context}");
            }
            commands += 1;
        }
    }
    assert!(commands >= 30, "only {commands} commands were found");
}

#[test]
fn every_link_within_the_manual_leads_to_a_file() {
    for path in [files_under("README.md", "md"), files_under("docs", "md")].concat() {
        let page = fs::read_to_string(&path).unwrap();
        for target in page.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            assert!(
                target.contains("://") || path.parent().unwrap().join(target).exists(),
                "{}: {target}",
                path.display()
            );
        }
    }
}

#[test]
fn completions_and_the_man_page_cover_the_commands() {
    for arguments in
        [&["completions", "bash"][..], &["completions", "zsh"], &["completions", "fish"], &["man"]]
    {
        let output = Command::new(env!("CARGO_BIN_EXE_polytwist")).args(arguments).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap().replace("\\-", "-");
        for word in ["scramble", "distances", "ksolve", "max-length", "checkpoint"] {
            assert!(text.contains(word), "{arguments:?} lacks {word}");
        }
    }
}
