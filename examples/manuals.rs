//! Writes the man pages and shell completions under the folder given, for `make dist`.

use std::path::PathBuf;
use std::{fs, io};

use answerkey::filter::{ant, craps, life, mastermind, mkfield, pennypitch, sweep, tobin};
use clap::CommandFactory;
use clap_complete::Shell;

fn main() -> io::Result<()> {
    let share = PathBuf::from(std::env::args_os().nth(1).ok_or_else(|| io::Error::other("usage: manuals SHARE"))?);
    let folder = |name: &str| fs::create_dir_all(share.join(name)).map(|()| share.join(name));
    let commands = [
        sweep::Sweep::command(),
        mkfield::Mkfield::command(),
        life::Life::command(),
        ant::Ant::command(),
        tobin::Tobin::command(),
        pennypitch::Pennypitch::command(),
        craps::Craps::command(),
        mastermind::Mastermind::command(),
        answerkey::grade::cli::Grade::command(),
    ];
    let shells = [
        (Shell::Bash, "bash-completion/completions"),
        (Shell::Zsh, "zsh/site-functions"),
        (Shell::Fish, "fish/vendor_completions.d"),
    ];
    for mut command in commands {
        clap_mangen::generate_to(command.clone(), folder("man/man1")?)?;
        let name = command.get_name().to_owned();
        for (shell, place) in shells {
            clap_complete::generate_to(shell, &mut command, &name, folder(place)?)?;
        }
    }
    Ok(())
}
