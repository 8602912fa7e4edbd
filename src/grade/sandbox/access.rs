//! Which files a program may use.

use std::fs;
use std::path::PathBuf;

/// What every program needs: the system's tools and libraries. `/proc` is left out because it shows the
/// grader's own command line, and so its seed.
const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec \
    /usr/include /usr/share /usr/local/bin /usr/local/lib /usr/local/lib64 /usr/local/libexec /usr/local/include \
    /usr/local/share /var/lib/ghc /nix/store /etc/ld.so.cache /etc/localtime /etc/passwd /etc/group \
    /etc/nsswitch.conf /etc/ssl/openssl.cnf /etc/crypto-policies /etc/terminfo /proc/cpuinfo /proc/meminfo \
    /sys/devices/system/cpu /dev/zero /dev/random /dev/urandom";
/// What macOS, Apple's developer tools, Homebrew and MacPorts keep elsewhere.
const SYSTEM_OF_MACOS: &str = "/System/Library /System/Cryptexes /System/Volumes/Preboot/Cryptexes /Library/Apple \
    /Library/Developer/CommandLineTools /Library/Frameworks /Library/Java /Applications/Xcode.app \
    /Library/Preferences/com.apple.dt.Xcode.plist /var/db/xcode_select_link/.. /var/db/timezone /var/db/dyld \
    /var/select /opt/homebrew/Cellar /opt/homebrew/lib /opt/homebrew/etc/openssl@3 /usr/local/Cellar \
    /usr/local/etc/openssl@3 /opt/local/lib /opt/local/libexec /opt/local/Library";
/// Toolchains keep settings in the folders of `/etc` whose names start like this.
const SETTINGS: [&str; 5] = ["java", "python", "racket", "perl", "alternatives"];

/// Paths, each with all that lies under it. The longest one that holds a file decides.
#[derive(Clone, Debug, Default)]
pub struct Access {
    /// May be read and run.
    pub read: Vec<PathBuf>,
    /// May be changed too.
    pub write: Vec<PathBuf>,
    /// May not be read, even inside a folder that may.
    pub deny: Vec<PathBuf>,
}

/// [`Access::read`] less [`Access::deny`], for a mechanism that can only allow.
#[derive(Debug, Default)]
pub(super) struct Allowed {
    pub whole: Vec<PathBuf>,
    /// Folders that hold something denied. They may be listed, and their other entries are in `whole`.
    pub listed: Vec<PathBuf>,
}

impl Access {
    /// The system's files, without those in `deny`.
    pub fn system(mut deny: Vec<PathBuf>) -> Self {
        let mut read: Vec<PathBuf> = SYSTEM.split_whitespace().map(PathBuf::from).collect();
        if cfg!(target_os = "macos") {
            read.extend(SYSTEM_OF_MACOS.split_whitespace().map(PathBuf::from));
        }
        for entry in fs::read_dir("/etc").into_iter().flatten().flatten() {
            if SETTINGS.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start)) {
                read.push(entry.path());
            }
        }
        deny.extend(["/proc", "/sys", "/dev"].map(PathBuf::from));
        Self { read: resolved(&read), write: vec!["/dev/null".into()], deny }
    }

    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub(super) fn allowed(&self) -> Allowed {
        let deny = resolved(&self.deny);
        let mut allowed = Allowed::default();
        for path in resolved(&self.read) {
            allowed.add(path, &deny);
        }
        allowed
    }
}

/// Those of `paths` that exist, with their links followed.
pub(super) fn resolved(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut real: Vec<PathBuf> = paths.iter().filter_map(|path| dunce::canonicalize(path).ok()).collect();
    real.sort();
    real.dedup();
    real
}

impl Allowed {
    fn add(&mut self, path: PathBuf, deny: &[PathBuf]) {
        let denied_inside: Vec<PathBuf> =
            deny.iter().filter(|denied| denied.starts_with(&path) && **denied != path).cloned().collect();
        if denied_inside.is_empty() {
            self.whole.push(path);
            return;
        }
        for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
            // A link is judged where it leads, so it needs no rule of its own.
            let needs_a_rule = entry.file_type().is_ok_and(|kind| !kind.is_symlink());
            if needs_a_rule && !denied_inside.contains(&entry.path()) {
                self.add(entry.path(), &denied_inside);
            }
        }
        self.listed.push(path);
    }
}
