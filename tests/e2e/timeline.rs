//! The timeline and the Lua prompt, in the window.

use crate::support::*;
use egui::accesskit::Role;
use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use rekindle_session::{State, command};

#[test]
fn the_timeline_rewinds_replays_loops_plots_and_records() {
    let project = Project::new(JUMPER, &scene_with(""));
    let mut window = Window::open(&project);
    window.click("Select cube");
    window.click("Play");
    window.click("Pause");
    let left = 300 - window.status().frame.min(300);
    window.0.state().client().call(command::Step { frames: left }).unwrap();
    let present = window.status().frame;

    window.see("Timeline");
    let track = window.0.get_by_label("Timeline").rect();
    window.drag(track.right_center() - egui::vec2(2.0, 0.0), track.center());
    assert!(window.status().frame.abs_diff(present / 2) <= 1);
    window.see("in the past");
    let frame = window.status().frame;
    window.click("One tick back");
    window.press(Modifiers::NONE, Key::F8);
    window.click("One tick on");
    assert_eq!(window.status().frame, frame + 1);

    window.type_into(Role::SpinButton, "Damage", "1");
    window.see("Replay and Take over will use cube: Probe.damage = 1");
    window.click("Replay");
    window.until("the replay has ended", |it| it.status().state == State::Paused);
    assert_eq!((window.status().frame, window.get("damage")), (present, 1.into()));

    window.0.get_by_role_and_label(Role::Label, "Harm").click_secondary();
    window.click("Plot harm");
    window.see("Unpin cube: Probe.harm");
    window.click("Chart");
    assert!(window.status().span.is_past);
    window.click("Loop from here");
    assert_eq!(window.status().span.looped.map(|(_, to)| to), Some(present));
    window.click("Take over");
    assert_eq!((window.status().span.looped, window.status().span.is_replaying), (None, false));

    window.click("Save as recording…");
    window.enter("first try");
    let recorded = window.status().frame;
    eventually("it is written", || project.path("recordings/first try.json").exists());
    window.click("Stop");
    window.click("Keep none");
    window.click("Open a recording");
    window.click("recordings/first try.json");
    window.until("it is open", |it| it.status().frame == recorded);
}

#[test]
fn the_prompt_runs_lua_completes_names_and_recalls_lines() {
    let project = Project::new(&probe("pub speed: f32,", ""), &scene_with(""));
    let mut window = Window::open(&project);
    let line = |window: &Window| window.0.get_by_label("Lua").value().unwrap_or_default();
    window.press(Modifiers::COMMAND, Key::L);
    window.enter("tube('Pipe')");
    window.see("Pipe (pipe)");
    window.see("Select Pipe");

    window.0.event(Event::Text("find('cube').Probe.sp".into()));
    window.settle();
    window.press(Modifiers::NONE, Key::Tab);
    window.until("it is completed", |it| line(it) == "find('cube').Probe.speed");
    window.enter(" = 3");
    assert_eq!(window.get("speed"), 3.0);
    window.enter("oops()");
    window.see("console:1: attempt to call a nil value");

    (0..3).for_each(|_| window.press(Modifiers::NONE, Key::ArrowUp));
    assert_eq!(line(&window), "tube('Pipe')");
    (0..3).for_each(|_| window.press(Modifiers::NONE, Key::ArrowDown));
    assert_eq!(line(&window), "");

    // On a slow machine, all of this can arrive in one frame.
    let (modifiers, physical_key) = (Modifiers::NONE, None);
    let enter =
        Event::Key { key: Key::Enter, pressed: true, repeat: false, physical_key, modifiers };
    let typed = [Event::Text("120 + 3".into()), enter, Event::Text("next".into())];
    window.0.input_mut().events.extend(typed);
    window.see("123");
    assert_eq!(line(&window), "next");
}

#[test]
fn the_trail_follows_a_drag_before_it_is_let_go() {
    let project = Project::new(JUMPER, &scene_with(""));
    let mut window = Window::open(&project);
    window.click("Select cube");
    let client = window.0.state().client();
    client.call(command::Play { paused: true, seed: 0 }).unwrap();
    client.call(command::Step { frames: 30 }).unwrap();
    run(rekindle()
        .args(["ctl", "input", "control=Space", "value=true"])
        .current_dir(&project.root));
    client.call(command::Step { frames: 90 }).unwrap();
    client.call(command::Seek { frame: 20 }).unwrap();
    let peak = |window: &Window| {
        let trails = window.0.state().client().mirror().timeline.trails.clone();
        trails.iter().flat_map(|it| &it.predicted).map(|at| at.y).fold(0.0, f32::max)
    };
    window.until("there is a trail", |it| peak(it) > 0.0);

    let mut pointer =
        window.0.get_by_role_and_label(Role::SpinButton, "Jump speed").rect().center();
    window.0.hover_at(pointer);
    window.0.drag_at(pointer);
    for _ in 0..3 {
        let before = peak(&window);
        pointer.x += 25.0;
        window.0.hover_at(pointer);
        window.until("the trail has risen", |it| peak(it) > before);
    }
}
