//! Sweeps that outlast one run: locks, checkpoints of points, and the Slurm script.

use std::fs;
use std::path::Path;

use tempfile::{TempDir, tempdir};
use tilecount_search::files::Lock;

use super::read;
use crate::common::run_in;

fn names(folder: &TempDir) -> Vec<String> {
    let name =
        |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
    fs::read_dir(folder.path()).unwrap().map(name).collect()
}

#[test]
fn a_file_that_another_run_holds_is_refused_by_name() {
    let folder = tempdir().unwrap();
    fs::create_dir_all(folder.path().join("results/near-misses")).unwrap();
    for (file, command) in [
        ("s.csv", "sweep 2x{n} n=1..3 --out s.csv"),
        ("c.json", "sweep 2x{n} n=1..3 --checkpoint c.json"),
        ("results/near-misses/run.json", "experiment run near-misses"),
    ] {
        let _held = Lock::new(&folder.path().join(file)).unwrap();
        run_in(folder.path(), command).fails(2, &format!("{file} is in use"));
        assert!(!folder.path().join(file).exists());
    }
}

#[test]
fn a_point_that_is_cut_short_goes_on_from_its_own_checkpoint() {
    let folder = tempdir().unwrap();
    let sweep = |range: &str| {
        let endless = "--engine dfs --no-memo --threads 1 --timeout 500ms --checkpoint c";
        run_in(folder.path(), &format!("sweep {{n}}x{{n}} n={range} {endless}"))
    };
    sweep("2,16").fails(3, "n=16 (timeout)");
    assert_eq!(names(&folder).iter().filter(|name| name.starts_with("c.point-")).count(), 1);
    sweep("4,16").fails(3, "going on from its checkpoint");
    assert!(read(&folder, "c").contains(r#""count":"36""#));
}

#[cfg(unix)]
mod slurm {
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Command, Output};

    use super::*;

    /// A folder with stand-ins for Slurm's programs and for tilecount, which log their arguments.
    fn cluster(sbatch: &str, tilecount: &str) -> TempDir {
        let folder = tempdir().unwrap();
        for (name, body) in [("sbatch", sbatch), ("scontrol", ""), ("tilecount", tilecount)] {
            let path = folder.path().join(name);
            fs::write(&path, format!("#!/usr/bin/env bash\necho \"$*\" >>{name}.log\n{body}\n"))
                .unwrap();
            fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        }
        folder
    }

    fn submit(folder: &TempDir, arguments: &str) -> Output {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("experiments/slurm/submit");
        let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
        let job = [
            ("SLURM_ARRAY_JOB_ID", "7"),
            ("SLURM_ARRAY_TASK_ID", "0"),
            ("SLURM_RESTART_COUNT", "9"),
        ];
        let mut command = Command::new(script);
        command.args(arguments.split(' ')).current_dir(folder.path()).env("PATH", path).envs(job);
        command.output().unwrap()
    }

    #[test]
    fn a_throttle_goes_to_the_array_alone_whose_id_is_always_shown() {
        let folder = cluster("[[ $* != *--as-merge* ]] && echo 41", "");
        let output = submit(&folder, "8 run --array=0-7%2 -- tilecount count 8x8");
        assert!(!output.status.success() && output.stdout.starts_with(b"shards: job 41"));
        let log = read(&folder, "sbatch.log");
        let (array, merge) = log.split_once('\n').unwrap();
        assert!(array.contains(" --array=0-7%2 ") && !merge.contains("--array"), "{log}");
        assert_eq!(submit(&folder, "8 run -a 0-3 -- tilecount count 8x8").status.code(), Some(2));
    }

    #[test]
    fn a_shard_is_requeued_while_it_progresses_and_five_times_after_a_kill() {
        let requeues = |tilecount: &str| {
            let folder = cluster("", tilecount);
            (0..7).for_each(|_| drop(submit(&folder, "--as-shard 1 . . tilecount count 8x8")));
            read(&folder, "scontrol.log").lines().count()
        };
        let late = "kill -USR1 $PPID; exec sleep 60";
        assert_eq!(requeues(&format!("echo more >>shard-0.checkpoint.point-1; {late}")), 7);
        assert_eq!(requeues(&format!("echo same >shard-0.checkpoint; {late}")), 1);
        assert_eq!(requeues("kill -KILL $$"), 5);
    }
}
