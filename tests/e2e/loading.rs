//! Libraries that are hard to load, or to get rid of.

use crate::assert_says;
use crate::support::*;
use serde_json::json;
use std::collections::BTreeSet;
use std::fs;

const LIB: &str = "src/lib.rs";

/// Swaps two builds 200 times. Returns how many runners that took.
#[track_caller]
fn check_200_reloads(trap: &str) -> usize {
    let source = |version: i64| answering(&format!("{{ {trap}; {version} }}"));
    let project = Project::new(&source(1), &scene_with(""));
    let mut server = project.play_paused();
    server.step(1);
    project.write(LIB, &source(2));
    server.reloaded();
    server.step(1);
    let first = server.runner_pid();
    let (resident_kib, threads) = (proc_status(&first, "VmRSS"), proc_status(&first, "Threads"));
    let mut runners = Vec::new();
    for round in 0..200 {
        let pid = server.ask("revert_build")["runner_pid"].take();
        assert_eq!(server.answer(), 1 + round % 2);
        let maps = fs::read_to_string(format!("/proc/{pid}/maps")).unwrap();
        let copies = |stem: &str| {
            let code = maps.lines().filter(|mapping| mapping.contains(" r-xp "));
            code.filter_map(|it| Some(it.split_once(stem)?.1)).collect::<BTreeSet<_>>().len()
        };
        assert!(
            copies("libbehaviours-") == 1 && copies("libpatch-") <= round as usize % 2,
            "{maps}"
        );
        assert!(proc_status(&pid, "VmRSS") < 3 * resident_kib + (32 << 10));
        assert!(proc_status(&pid, "Threads") <= threads + 1);
        runners.push(pid);
    }
    assert_eq!(server.get("ticks"), 202);
    assert_eq!(server.drain("fault"), [json!(null); 0]);
    assert!(server.finish().success());
    let left = fs::read_dir(project.path(".rekindle")).unwrap().map(|it| it.unwrap().file_name());
    assert_eq!(BTreeSet::from_iter(left), [".gitignore", "files.json"].map(Into::into).into());
    runners.dedup();
    runners.len()
}

#[test]
fn thread_locals_and_thread_handles_do_not_keep_a_library_mapped() {
    let runners = check_200_reloads(
        "thread_local!(static KEPT: Vec<u8> = vec![1; 1 << 20]); KEPT.with(|it| std::hint::black_box(it.len()));
         std::hint::black_box(std::thread::current().id());
         static mut LARGE: [u8; 8 << 20] = [0; 8 << 20];
         unsafe { std::hint::black_box(&raw mut LARGE).write_bytes(1, 1) }",
    );
    assert!(runners < 10, "{runners} runners: unloading should mostly have been enough");
}

#[test]
fn a_spawned_thread_moves_the_game_to_a_fresh_runner() {
    let trap = "std::thread::spawn(|| loop { std::thread::sleep(Duration::from_millis(1)) })";
    assert_eq!(check_200_reloads(trap), 200);
}

#[test]
fn leaks_do_not_pile_up() {
    let trap = "static HOARD: std::sync::OnceLock<Vec<u8>> = std::sync::OnceLock::new(); HOARD.get_or_init(|| vec![1; 4 << 20]);
         if self.ticks % 50 == 1 { std::hint::black_box(std::backtrace::Backtrace::force_capture().to_string()); }";
    assert!(check_200_reloads(trap) > 1);
}

#[test]
fn a_library_may_have_its_own_allocator() {
    let allocator = "
        use std::alloc::*;
        struct Offset;
        #[global_allocator] static ALLOCATOR: Offset = Offset;
        // The system's `free` would crash on these pointers.
        unsafe impl GlobalAlloc for Offset {
            unsafe fn alloc(&self, it: Layout) -> *mut u8 { unsafe { System.alloc(grown(it)).add(64) } }
            unsafe fn dealloc(&self, at: *mut u8, it: Layout) { unsafe { System.dealloc(at.sub(64), grown(it)) } }
        }
        fn grown(it: Layout) -> Layout { Layout::from_size_align(it.size() + 64, 64).unwrap() }";
    let update = "fn update(&mut self, ctx: &mut Ctx, _: f32) { self.words.push(ctx.name().into()); info!(\"{:?}\", self.words); }";
    let project =
        Project::new(&(probe("words: Vec<String>,", update) + allocator), &scene_with(""));
    let mut server = project.play_paused();
    server.step(1);
    project.replace(LIB, "ctx.name()", "\"new\"");
    server.reloaded();
    server.step(1);
    assert_eq!(server.get("words"), json!(["cube", "new"]));
}

#[test]
fn a_build_that_faults_while_loading_or_migrating_is_refused() {
    let good = answering("1");
    let project = Project::new(&good, &scene_with(""));
    project.configure("hang-limit = 0.5");
    let mut server = project.open();
    server.ask("play");
    let in_default = |code: &str| {
        good.replace("answer: i64", &format!("#[field(default = {{ {code}; 1 }})] answer: i64"))
    };
    let in_reloaded = |code: &str| {
        good.replace(
            "fn update",
            &format!("fn reloaded(&mut self, _: &mut Ctx) {{ {code} }}\nfn update"),
        )
    };
    for (code, cause) in
        [("panic!(\"boom\")", "boom"), ("std::process::abort()", "aborted"), ("loop {}", "hang")]
    {
        for source in [in_default(code), in_reloaded(code)] {
            project.write(LIB, &source);
            let refusal = server.build_failed()[0].take();
            assert_says!(refusal["message"], cause);
            assert_eq!(
                json!([refusal["file"], refusal["line"]]),
                json!([LIB, project.line_of(code)])
            );
            let status = server.ask("status");
            assert_eq!(json!([status["state"], status["generation"]]), json!(["playing", 1]));
        }
    }
    assert_eq!(server.ask("pause")["frame"].take(), server.get("ticks"));
    assert_eq!(server.drain("fault"), [json!(null); 0]);
}

#[test]
fn a_first_build_that_crashes_is_reported_once() {
    let project = Project::new(
        &probe("#[field(default = std::process::abort())] answer: u8,", ""),
        &scene_with(""),
    );
    let mut server = project.serve();
    assert_says!(server.build_failed()[0]["message"], "aborted");
    assert_says!(server.refusal("play", json!({})), "until a build succeeds");
    assert_eq!(server.runner_pid(), json!(null));
    assert_eq!(server.unread, [json!(null); 0]);
}

#[test]
fn clashing_and_reserved_names_are_refused() {
    let project = Project::new(&probe("", ""), &scene_with(""));
    let mut server = project.open();
    let second = |name: &str| {
        format!(
            "mod inner {{ #[rekindle::behaviour] struct {name}; impl rekindle::Behaviour for {name} {{}} }}"
        )
    };
    project.write(LIB, &(probe("", "") + &second("Probe")));
    let message = server.build_failed()[0]["message"].take();
    for text in ["pub struct Probe", "mod inner"] {
        assert_says!(message, &format!("(src/lib.rs:{})", project.line_of(text)));
    }
}

#[test]
fn a_behaviour_keeps_the_name_of_a_built_in_component() {
    let named = |name: &str| {
        probe("pub reach: u8,", "").replace("Probe", name).replace("rekindle::export!();", "")
    };
    let source = format!(
        "rekindle::export!(); mod a {{ {} }} mod b {{ {} }}",
        named("Light"),
        named("Transform")
    );
    let scene = scene_with("reach = 3")
        .replace("Probe", "Light")
        .replace("\"cube\"", "\"cube\"\nlight = {}");
    let project = Project::new(&source, &scene);
    let mut server = project.open();
    for is_playing in [false, true] {
        is_playing.then(|| server.play_paused());
        let lua = "local it = find('cube'); it.Light.reach = it.Light.reach + 1; it.position = { 1, 2, 3 }";
        server.call("eval", json!({"code": lua}));
        assert_eq!(server.get_of("cube", "Light", "reach"), 4 + u8::from(is_playing));
        assert_eq!(server.get_of("cube", "rekindle::Light", "reach"), 8.0);
        let cube = server.call("describe", json!({"entity": "cube"}));
        assert_eq!(
            json!([cube["position"], cube["light"]["reach"]]),
            json!([[1.0, 2.0, 3.0], 8.0])
        );
    }
    server.step(2);
    let path = server.call("record", json!({"name": "named"}));
    assert_eq!(server.call("test_recording", json!({"path": path}))["verdict"], "passed");
    assert_eq!(server.complaints(), [json!(null); 0]);
}

#[test]
fn a_million_printed_lines_harm_neither_memory_nor_the_protocol() {
    let source = answering(
        r#"{ for _ in 0..10_000 { println!("{{\"id\": 1, \"padding\": \"{:80}\"}}", ""); } 1 }"#,
    );
    let project = Project::new(&source, &scene_with(""));
    project.configure("hang-limit = 300");
    let mut server = project.play_paused();
    let resident_kib = proc_status(server.child.id(), "VmRSS");
    assert_eq!(server.step(100)["frame"], 100);
    server.log_with("the rest are dropped");
    assert!(server.drain("log").len() < 100_000);
    assert!(proc_status(server.child.id(), "VmRSS") < resident_kib + (20 << 10));
    assert_eq!(server.unread, [json!(null); 0]);
}

#[test]
fn killing_the_editor_leaves_no_runner_and_no_cargo() {
    let project = Project::new(&answering("{ info!(\"stuck\"); loop {} }"), &scene_with(""));
    project.configure("hang-limit = 86400");
    let mut server = project.open();
    let runner = server.ask("play")["runner_pid"].take();
    server.log_with("stuck");
    let endless = r#"fn main() {
        std::fs::write("pids", format!("{} {}", std::process::id(), std::os::unix::process::parent_id())).unwrap();
        loop { std::thread::park() }
    }"#;
    project.write("build.rs", endless);
    eventually("the build script runs", || {
        fs::metadata(project.path("pids")).is_ok_and(|it| it.len() > 0)
    });
    server.kill();
    for pid in format!("{runner} {}", project.read("pids")).split(' ') {
        eventually("the process is gone", || is_gone(pid));
    }
}
