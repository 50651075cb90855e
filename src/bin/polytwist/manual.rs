//! `completions` and `man`.

use super::Exit;
use super::session::write_out;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  polytwist completions bash > ~/.local/share/bash-completion/completions/polytwist"
)]
pub(crate) struct CompletionsArgs {
    /// The shell
    shell: clap_complete::Shell,
}

pub(crate) fn completions(args: &CompletionsArgs, mut command: clap::Command) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "polytwist", &mut script);
    write_out(&script)
}

/// One page, with a section for the options of each command that the first part lacks.
pub(crate) fn man(command: clap::Command) -> Exit {
    let mut page = Vec::new();
    clap_mangen::Man::new(command.clone()).render(&mut page)?;
    let is_shared = |arg: &clap::Arg| {
        command.get_arguments().any(|known| known.get_long().is_some() && known.get_help() == arg.get_help())
    };
    for subcommand in command.get_subcommands() {
        let own = subcommand.get_arguments().filter(|arg| !is_shared(arg));
        let heading = format!("polytwist {}", subcommand.get_name());
        let section = clap::Command::new("polytwist")
            .disable_help_flag(true)
            .args(own.map(|arg| arg.clone().help_heading(heading.clone())));
        clap_mangen::Man::new(section).render_options_section(&mut page)?;
    }
    write_out(&page)
}
