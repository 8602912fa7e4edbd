//! Tells a teacher on Windows how to give the same command in WSL2, where programs can be confined.

use crate::grade::model::visible::shell_word;

/// The steps that run `grade` with `arguments` in `folder`.
pub fn steps(folder: &str, arguments: &[String]) -> String {
    let arguments: Vec<String> = arguments.iter().map(|argument| shell_word(&linux_form(argument))).collect();
    format!(
        "Grade the class in WSL2, which is the Linux that comes with Windows.
1. Run this once in PowerShell, as an administrator, and restart the computer:
     wsl --install
2. Download answerkey's wheel for Linux into this folder. Open Ubuntu from the Start menu, and run these once:
     cd {folder}
     sudo apt update && sudo apt install pipx default-jdk-headless g++
     pipx install ./answerkey-*linux*.whl && pipx ensurepath
3. Open Ubuntu again, and grade:
     cd {folder}
     grade {arguments}
If you trust every program, you can add --unconfined and stay on Windows.",
        folder = shell_word(&linux_form(folder)),
        arguments = arguments.join(" "),
    )
}

/// An argument with any path in it as WSL2 names it.
fn linux_form(argument: &str) -> String {
    if let Some((flag, value)) = argument.split_once('=').filter(|_| argument.starts_with("--")) {
        return format!("{flag}={}", linux_form(value));
    }
    let path = argument.replace('\\', "/");
    match path.split_once(":/") {
        Some((drive, rest)) if drive.len() == 1 => format!("/mnt/{}/{rest}", drive.to_lowercase()),
        _ => path,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn paths_are_given_as_wsl_names_them() {
        let arguments = ["class", r".\lab1", r"D:\Down loads\all.zip", r"--out=C:\marks"].map(str::to_owned);
        let steps = super::steps(r"C:\Users\Zoë\My class", &arguments);
        let wanted = "cd '/mnt/c/Users/Zoë/My class'\n     grade class ./lab1 '/mnt/d/Down loads/all.zip' '--out=/mnt/c/marks'\n";
        assert!(steps.contains(wanted), "{steps}");
    }
}
