//! How some results were made: the command, the version and the hardware.

use std::path::Path;

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, System};
use tilecount_formats::read;
use tilecount_search::{Bytes, Error, Result, files};

const FILE: &str = "run.json";
const FORMAT: &str = "tilecount-experiment";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Provenance {
    format: String,
    version: u64,
    command: String,
    pub quick: bool,
    tilecount: String,
    hardware: String,
}

impl Provenance {
    pub fn now(experiment: &str, quick: bool) -> Self {
        let flag = if quick { " --quick" } else { "" };
        Self {
            format: FORMAT.into(),
            version: VERSION,
            command: format!("tilecount experiment run {}{flag}", quoted(experiment)),
            quick,
            tilecount: env!("CARGO_PKG_VERSION").into(),
            hardware: hardware(),
        }
    }

    /// Stands for all the tables and plots in `folder`.
    pub fn lock(folder: &Path) -> Result<files::Lock> {
        files::Lock::new(&folder.join(FILE))
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let text = serde_json::to_string_pretty(self).expect("every key is a string");
        files::write(&folder.join(FILE), text + "\n")
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let parsed = serde_json::from_str::<Self>(&read::read_text(&path)?).ok();
        parsed.filter(|run| run.format == FORMAT && run.version == VERSION).ok_or_else(|| {
            Error::input(format!("{} is not version {VERSION} of {FORMAT}", path.display()))
        })
    }
}

/// The processor, the threads in use, the memory and the system.
pub(super) fn hardware() -> String {
    let mut system = System::new();
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    system.refresh_memory();
    format!(
        "{}, {} of {} threads, {}, {} {}",
        system.cpus().first().map_or("unknown processor", |cpu| cpu.brand().trim()),
        rayon::current_num_threads(),
        system.cpus().len(),
        Bytes(system.total_memory()),
        std::env::consts::OS,
        std::env::consts::ARCH,
    )
}

/// `word` as a shell takes it.
pub(super) fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,:=/@".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
