//! The `substep` command on large inputs. It must lie beside this program.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;
use wait4::Wait4;

use crate::{compare, frame_time};

/// Runs the command in `folder`, and returns its peak memory in bytes.
fn substep(folder: &Path, line: &str) -> f64 {
    let mut command = Command::new(std::env::current_exe().unwrap().with_file_name("substep"));
    command.args(line.split(' ')).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    let used = command.spawn().unwrap().wait4().unwrap();
    assert!(matches!(used.status.code(), Some(0 | 1)), "`{line}` failed");
    used.rusage.maxrss as f64
}

const PRESENTMON: [&str; 3] = [
    "Application,ProcessID,SwapChainAddress,Runtime,SyncInterval,PresentFlags,Dropped,TimeInSeconds,MsBetweenPresents,MsInPresentAPI",
    "game.exe,8120,0x000001F4A2C05E10,DXGI,1,0,0,1234.567890,",
    ",0.125",
];
const TWO_COLUMNS: [&str; 3] = ["scene,frame_time_ms", "level,", ""];

/// A layout is a header, and what stands before and after each row's time.
fn write_capture(path: &Path, [header, before, after]: [&str; 3], frames: usize) {
    let mut file = BufWriter::new(File::create(path).unwrap());
    writeln!(file, "{header}").unwrap();
    for frame in 0..frames {
        writeln!(file, "{before}{:.3}{after}", frame_time(frame) * 1000.0).unwrap();
    }
}

fn bare_pass(path: &Path, column: usize) -> f64 {
    let mut reader = csv::Reader::from_path(path).unwrap();
    let (mut record, mut total) = (csv::ByteRecord::new(), 0.0);
    while reader.read_byte_record(&mut record).unwrap() {
        total += str::from_utf8(&record[column]).unwrap().parse::<f64>().unwrap();
    }
    total
}

pub fn capture() {
    const FRAMES: usize = 10_000_000;
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("capture.csv");
    println!("diff of 10M frames    substep  csv pass   ratio   memory");
    for (name, layout, column) in [("PresentMon", PRESENTMON, 8), ("two columns", TWO_COLUMNS, 1)] {
        write_capture(&path, layout, FRAMES);
        let mut memory = 0.0;
        let diff = || memory = substep(folder.path(), "diff cocos galacean --trace capture.csv");
        let [ours, theirs, ratio] = compare(7, diff, || assert!(bare_pass(&path, column) > 0.0));
        println!("{name:20} {ours:6.2} s {theirs:7.2} s {ratio:6.2}x {:5.0} MB", memory / 1e6);
    }
    record(folder.path());
    let of_diff = substep(folder.path(), "diff cocos galacean --trace capture.csv");
    println!("\n{:46} memory  beside diff", "10M frames");
    for line in [
        "run cocos --trace capture.csv",
        "run cocos --trace capture.csv --format json",
        "check cocos --trace capture.csv",
        "verify unity run.json",
    ] {
        let memory = substep(folder.path(), line);
        println!("{line:46} {:3.0} MB {:11.2}x", memory / 1e6, memory / of_diff);
    }
}

/// Writes `run.json`, a recording of the folder's `capture.csv`.
fn record(folder: &Path) {
    let mut command = Command::new(std::env::current_exe().unwrap().with_file_name("substep"));
    command.args("run unity --trace capture.csv --format json".split(' ')).current_dir(folder);
    command.stdout(File::create(folder.join("run.json")).unwrap()).output().unwrap();
}

/// `scale` times 100,000 frames, 100 bodies and 1,000 scripts.
fn inputs(scale: usize) -> TempDir {
    let folder = TempDir::new().unwrap();
    let write = |name: &str, text: String| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    write_capture(&folder.path().join("capture.csv"), PRESENTMON, scale * 100_000);
    record(folder.path());

    let ball = |n: usize| {
        format!(
            "[[body]]\nshape = {{ ball = 0.5 }}\nposition = [{}, 5, {}]\n",
            n % 32 * 2,
            n / 32 * 2
        )
    };
    let ground = String::from("[[body]]\ntype = 'fixed'\nshape = { box = [99, 0.5, 99] }\n");
    write("scene.toml", ground + &(0..scale * 100).map(ball).collect::<String>());

    write("game/settings/v2/packages/project.json", "{}".into());
    for script in 0..scale * 1000 {
        let last = if script % 100 == 0 { "PhysicsSystem.instance.maxSubSteps = 2;" } else { "" };
        let code = "this.node.setPosition(this.speed * dt, 0, 0); // move on\n".repeat(80);
        write(&format!("game/assets/{}/{script}.ts", script / 50), code + last);
    }
    folder
}

pub fn scaling() {
    let (usual, large) = (inputs(1), inputs(10));
    println!("{:66}   time  memory", "ten times the input");
    for line in [
        "run cocos --trace capture.csv --format json",
        "verify unity run.json",
        "diff cocos galacean --trace capture.csv --format html",
        "check cocos --trace capture.csv",
        "run cocos --scene scene.toml --format json",
        "diff cocos galacean --scene scene.toml --trace steady-60",
        "show game",
        "import game --from-scripts",
        "port game --to galacean",
    ] {
        let (mut more, mut less) = (0.0, 0.0);
        let [.., ratio] = compare(
            7,
            || more = substep(large.path(), line),
            || less = substep(usual.path(), line),
        );
        println!("{line:66} {ratio:5.1}x {:6.1}x", more / less);
    }
}
