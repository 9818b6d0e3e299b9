//! Sound, through the real libasound into a file.

use crate::support::*;
use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;

const HOOKS: &str = r#"
fn update(&mut self, ctx: &mut Ctx, _: f32) {
    ctx.loop_sound("assets/hum.wav", self.hum);
    if self.shoots && self.gun.every(ctx, 0.1) {
        ctx.play_sound("assets/damaged.wav", 1.0);
        ctx.play_sound("assets/shot.wav", 0.5);
    }
}"#;

/// A hundredth of a second of one sample, in mono.
fn write_wav(project: &Project, file: &str, sample: i16) {
    let samples = sample.to_le_bytes().repeat(480);
    let words = |words: &[u32]| words.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<u8>>();
    let (length, one_channel_of_pcm, two_bytes_of_16_bits) =
        (samples.len() as u32, 1 << 16 | 1, 16 << 16 | 2);
    let format = words(&[16, one_channel_of_pcm, 48_000, 96_000, two_bytes_of_16_bits]);
    let parts: [&[u8]; 7] = [
        b"RIFF",
        &words(&[36 + length]),
        b"WAVEfmt ",
        &format,
        b"data",
        &words(&[length]),
        &samples,
    ];
    std::fs::write(project.path("draft"), parts.concat()).unwrap();
    std::fs::rename(project.path("draft"), project.path(file)).unwrap();
}

/// Runs the test again in a process whose ALSA has this configuration, and gives that the project.
fn with_alsa(test: &str, configuration: impl Fn(&Project) -> String) -> Option<Project> {
    if let Some(project) = inherited_project() {
        return Some(project);
    }
    let project =
        Project::new(&probe("pub hum: f32, pub shoots: bool, gun: Timer,", HOOKS), &scene_with(""));
    project.write("assets/damaged.wav", "RIFF, and no more");
    write_wav(&project, "assets/hum.wav", 8000);
    write_wav(&project, "assets/shot.wav", -6000);
    project.write("alsa.conf", &configuration(&project));
    let output = this_test(test, &project)
        // ALSA would split the whole path at its space.
        .env("ALSA_CONFIG_PATH", "./alsa.conf")
        .current_dir(&project.root)
        .output()
        .unwrap();
    let [said, complained] =
        [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(said.contains("1 passed") && !complained.contains("ALSA"), "{said}{complained}");
    None
}

fn said_once(window: &mut Window, text: &str) {
    window.see(text);
    assert_eq!(window.0.query_all_by_label_contains(text).count(), 1);
    assert!(window.0.query_by_label_contains("× ").is_none(), "a line has come twice");
}

#[test]
fn loops_and_one_shots_reach_the_device_and_end_with_the_play() {
    let Some(project) =
        with_alsa("sound::loops_and_one_shots_reach_the_device_and_end_with_the_play", |project| {
            let file = project.path("heard.raw");
            format!(
                "pcm.default {{ type file slave.pcm {{ type null }} file {file:?} format raw }}"
            )
        })
    else {
        return;
    };
    let recording = project.path("heard.raw");
    let samples = || {
        let bytes = std::fs::read(&recording).unwrap_or_default();
        bytes.as_chunks().0.iter().map(|it| i16::from_le_bytes(*it)).collect::<Vec<_>>()
    };
    // For ten lengths of the file, so that it must be looping.
    let holds = |level: i16| {
        samples()
            .last_chunk::<9600>()
            .is_some_and(|last| last.iter().all(|it| it.abs_diff(level) < 3))
    };
    let is_open = || {
        let files = std::fs::read_dir("/proc/self/fd").unwrap().flatten();
        files.filter_map(|it| it.path().read_link().ok()).any(|it| it == recording)
    };
    let mut window = Window::open(&project);
    window.click("Select cube");
    window.click("Play");
    window.until("it has played for a while", |it| it.status().frame > 5);
    assert!(!recording.exists(), "a silent game leaves the device alone");

    window.type_into(Role::SpinButton, "Hum", "0.5");
    eventually("it hums", || holds(4000));
    window.click("Pause");
    eventually("it is silent", || holds(0));
    let paused_at = samples().len();
    (0..5).for_each(|_| window.click("One tick back"));
    window.click("Loop from here");
    window.until("it replays", |it| it.status().span.is_replaying);
    let replaying_at = samples().len();
    eventually("more is heard", || samples().len() > replaying_at + 9600);
    assert!(samples()[paused_at..].iter().all(|&it| it == 0), "a replay is silent");
    window.click("Loop from here");
    window
        .until("it ends", |it| it.status().span.looped.is_none() && !it.status().span.is_replaying);
    window.click("Pause");
    write_wav(&project, "assets/hum.wav", 2000);
    eventually("it hums the new file", || holds(1000));
    window.0.get_by_role_and_label(Role::CheckBox, "Shoots").click();
    let shots = || {
        samples()
            .chunk_by(|a, b| a == b)
            .filter(|run| run.len() > 800 && run[0].abs_diff(-2000) < 3)
            .count()
    };
    window.until("shots are mixed in", |_| shots() >= 2);
    said_once(&mut window, "cannot play assets/damaged.wav: it is damaged");

    assert!(is_open());
    window.click("Stop");
    eventually("the device is closed", || !is_open());
}

#[test]
fn a_machine_with_no_device_plays_on_and_says_so_once() {
    let name = "sound::a_machine_with_no_device_plays_on_and_says_so_once";
    let Some(project) = with_alsa(name, |_| String::new()) else { return };
    project.write("scenes/main.toml", &scene_with("hum = 1"));
    let mut window = Window::open(&project);
    for _ in 0..2 {
        window.click("Play");
        window.until("it has played for a while", |it| it.status().frame > 5);
        said_once(&mut window, "Playing without sound: no sound device");
        window.click("Stop");
    }
}

#[test]
fn a_loop_goes_on_after_its_device_is_pulled_out_and_another_is_plugged_in() {
    let name = "sound::a_loop_goes_on_after_its_device_is_pulled_out_and_another_is_plugged_in";
    let into = |file: &str| {
        format!("pcm.default {{ type file slave.pcm {{ type null }} file {file:?} format raw }}")
    };
    // This one ends after a moment, and takes the configuration with it.
    let brief = into("|head -c 4000 >first.raw; mv none.conf alsa.conf");
    let Some(project) = with_alsa(name, |_| brief.clone()) else { return };
    project.write("none.conf", "");
    project.write("scenes/main.toml", &scene_with("hum = 1"));
    let hums = |file: &str| {
        let bytes = std::fs::read(project.path(file)).unwrap_or_default();
        bytes.as_chunks().0.iter().any(|it| i16::from_le_bytes(*it).abs_diff(8000) < 3)
    };
    let mut window = Window::open(&project);
    window.click("Play");
    window.see("Playing without sound");
    assert_eq!(project.path("first.raw").metadata().unwrap().len(), 4000);
    project.write("next.conf", &into("second.raw"));
    std::fs::rename(project.path("next.conf"), project.path("alsa.conf")).unwrap();
    eventually("it hums again", || hums("second.raw"));
}
