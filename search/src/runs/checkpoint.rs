//! The checkpoint file, and when it is worth writing.
//!
//! It is a line that names the format, a line of JSON, the layers of any pass in progress, and the
//! CRC-32 of all that.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::record::{Record, VERSION};
use crate::frontier::{SavedPass, Snapshot, StoredPass, Unit};
use crate::{Control, Error, Result, files};

const MAGIC: &str = "tilecount-checkpoint ";

/// Between these, the interval is a quarter of the time since the start: little is ever at risk.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(20);
const LONGEST_INTERVAL: Duration = Duration::from_secs(300);

/// Work goes on for at least this many times as long as a save takes.
const WORK_PER_SAVE: u32 = 20;

/// The speed of a disk, for a layer that has grown since the last save was timed.
const BYTES_PER_SECOND: f64 = 5e8;

#[derive(Serialize, Deserialize)]
struct Header<R> {
    record: R,
    /// It belongs to the one term that is not done.
    pass: Option<(Unit, SavedPass)>,
}

pub(super) struct Checkpoint {
    path: PathBuf,
    _lock: files::Lock,
    started: Instant,
    last_save: Instant,
    last_cost: Duration,
}

impl Checkpoint {
    /// Fails if another run has the file.
    pub fn new(path: &Path) -> Result<Self> {
        let (_lock, now) = (files::Lock::new(path)?, Instant::now());
        Ok(Self {
            path: path.into(),
            _lock,
            started: now,
            last_save: now,
            last_cost: Duration::ZERO,
        })
    }

    /// An error that names the file.
    pub fn refusal(&self, why: impl std::fmt::Display) -> Error {
        Error::input(format!("{} {why}; it was left as it is", self.path.display()))
    }

    /// Verifies the whole file and reads its header, if the file exists.
    pub fn read(&self, control: &Control) -> Result<Option<(Record, Option<StoredPass>)>> {
        let failed = |error| files::unreadable(&self.path, error);
        let foreign = || self.refusal("is not a checkpoint of tilecount count");
        let mut input = match fs::metadata(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Ok(found) if !found.is_file() => return Err(foreign()),
            _ => BufReader::with_capacity(1 << 16, File::open(&self.path).map_err(failed)?),
        };
        let mut line = Vec::new();
        input.by_ref().take(64).read_until(b'\n', &mut line).map_err(failed)?;
        let version = str::from_utf8(&line).ok().and_then(|line| line.strip_prefix(MAGIC));
        match version.and_then(|version| version.trim_end().parse().ok()) {
            Some(1..=VERSION) => self.verify(&mut input, control)?,
            Some(0) | None => return Err(foreign()),
            Some(_) => return Err(self.refusal("was written by a newer tilecount")),
        }
        input.seek(io::SeekFrom::Start(line.len() as u64)).map_err(failed)?;
        line.clear();
        input.read_until(b'\n', &mut line).map_err(failed)?;
        let Header { record, pass } = serde_json::from_slice(&line)
            .map_err(|error| self.refusal(format_args!("is damaged: {error}")))?;
        let start = input.stream_position().map_err(failed)?;
        let path = self.path.clone();
        let stored = pass.map(|(unit, saved)| StoredPass { unit, saved, input, start, path });
        Ok(Some((record, stored)))
    }

    fn verify(&self, input: &mut BufReader<File>, control: &Control) -> Result<()> {
        /// The CRC-32 of any bytes that end in their own CRC-32.
        const RESIDUE: u32 = 0x2144_df1c;
        let failed = |error| files::unreadable(&self.path, error);
        let mut sum = Summed::new(io::sink());
        input.rewind().map_err(failed)?;
        while io::copy(&mut input.take(16 << 20), &mut sum).map_err(failed)? > 0 {
            control.check()?;
        }
        match sum.hasher.finalize() {
            RESIDUE => Ok(()),
            _ => Err(self.refusal("is damaged: its checksum does not match")),
        }
    }

    /// Whether it is time to save, with layers of this size.
    pub fn is_due(&self, layer_bytes: usize) -> bool {
        let cost =
            Duration::from_secs_f64(layer_bytes as f64 / BYTES_PER_SECOND).max(self.last_cost);
        let interval =
            ((self.last_save - self.started) / 4).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        self.last_save.elapsed() >= interval.max(cost * WORK_PER_SAVE)
    }

    /// Replaces the file, or leaves it whole and fails.
    pub fn write(
        &mut self,
        record: &Record,
        pass: Option<(Unit, &mut dyn Snapshot)>,
    ) -> Result<()> {
        let began = Instant::now();
        let header =
            Header { record, pass: pass.as_ref().map(|(unit, pass)| (*unit, pass.describe())) };
        let outcome = files::replace(&self.path, |out| {
            let mut summed = Summed::new(&mut *out);
            writeln!(summed, "{MAGIC}{}\n{}", record.version(), serde_json::to_string(&header)?)?;
            pass.map_or(Ok(()), |(_, pass)| pass.write(&mut summed))?;
            let checksum = summed.hasher.finalize();
            out.write_all(&checksum.to_le_bytes())
        });
        (self.last_save, self.last_cost) = (Instant::now(), began.elapsed());
        outcome
    }
}

/// Takes the checksum of what passes through it.
struct Summed<W> {
    out: W,
    hasher: crc32fast::Hasher,
}

impl<W> Summed<W> {
    fn new(out: W) -> Self {
        Self { out, hasher: crc32fast::Hasher::new() }
    }
}

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
