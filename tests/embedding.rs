//! A program that embeds Rekindle: real cargo, real libraries, and runners that are copies of it.
#![allow(clippy::unwrap_used, unreachable_pub, dead_code, unused_imports, reason = "tests")]

mod support;

use rekindle::prelude::*;
use rekindle_embed::{Error, Event, Host};
use std::cell::Cell;
use std::rc::Rc;
use support::{Project, eventually, probe, scene_with};

const NAME: &str = "embedding_reloads_recovers_and_seeks";

/// X adds up the answers of a service that never gives the same twice, and Y the stick.
const HOOKS: &str = "fn update(&mut self, ctx: &mut Ctx, _: f32) {
    let (answer, up): (f32, f32) = (ctx.service(\"next\", ctx.entity()).unwrap(), ctx.input().axis2(\"move\").y);
    /* fault */
    ctx.transform_mut().position += vec3(answer, up, 0.0);
}";

fn main() {
    let too_early = Host::open(".");
    rekindle_embed::init();
    assert!(matches!(too_early, Err(Error::Refused(why)) if why.contains("init()")));
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut filters = arguments.iter().filter(|it| !it.starts_with('-')).peekable();
    let has = |flag: &str| arguments.iter().any(|it| it == flag);
    if has("--ignored") {
        return;
    } else if has("--list") {
        return println!("{NAME}: test");
    }
    if filters.peek().is_none() || filters.any(|filter| NAME.contains(filter)) {
        reloads_recovers_and_seeks();
        println!("test {NAME} ... ok");
    }
}

fn position(host: &Host) -> Vec3 {
    host.entities().find(|it| it.id() == "cube").unwrap().transform().position
}

/// Waits without moving the game on.
fn save(host: &mut Host, project: &Project, hooks: &str) -> Event {
    project.write("src/lib.rs", &probe("", hooks));
    let mut outcome = None;
    eventually("the build has ended", || {
        outcome = host.events().find(|event| !matches!(event, Event::Log(_)));
        outcome.is_some()
    });
    outcome.unwrap()
}

fn reloads_recovers_and_seeks() {
    assert!(
        matches!(Host::open("/nowhere"), Err(Error::Refused(why)) if why.contains("Cargo.toml"))
    );
    let project = Project::new(&probe("", HOOKS), &scene_with(""));
    project.configure("hang-limit = 1");
    let (mut host, calls) = (Host::open(&project.root).unwrap(), Rc::new(Cell::new(0u32)));
    let counted = Rc::clone(&calls);
    host.service("next", move |caller: String| {
        assert_eq!(caller, "cube");
        counted.set(counted.get() + 1);
        counted.get()
    });
    host.set_input("move", Vec2::Y).unwrap();
    assert!(matches!(host.set_input("mvoe", Vec2::Y), Err(Error::Refused(_))));
    eventually("the game runs", || host.tick() != Err(Error::NotBuilt));
    assert_eq!(host.events().collect::<Vec<_>>(), [Event::Reloaded]);

    let mut way = vec![Vec3::ZERO, position(&host)];
    for _ in 2..=150 {
        host.tick().unwrap();
        way.push(position(&host));
    }
    assert_eq!((way[150], host.history()), (vec3(150.0 * 151.0 / 2.0, 150.0, 0.0), 0..=150));
    for frame in [149, 3, 77, 0, 150, 100] {
        host.seek(frame).unwrap();
        assert_eq!((host.frame(), position(&host), calls.get()), (frame, way[frame as usize], 150));
    }
    assert!(matches!(host.seek(151), Err(Error::Refused(_))));

    // Going on from the past replaces the future, and its answers.
    host.tick().unwrap();
    let branched = way[100] + vec3(151.0, 1.0, 0.0);
    host.seek(40).and_then(|()| host.seek(101)).unwrap();
    assert_eq!((position(&host), host.history()), (branched, 0..=101));

    let line = format!("src/lib.rs:{}: ", project.line_of("/* fault */"));
    for (fault, said) in [
        ("panic!(\"oh\");", "panic in Probe on `cube`"),
        ("unsafe { (8 as *mut u8).write_volatile(1) };", "segmentation fault"),
        ("loop { ctx.service::<f32>(\"next\", ctx.entity()); }", "hang"),
    ] {
        let (before, frame) = (position(&host), host.frame());
        assert_eq!(
            save(&mut host, &project, &HOOKS.replace("/* fault */", fault)),
            Event::Reloaded
        );
        let Err(Error::Fault(text)) = host.tick() else { panic!("{fault} is no fault") };
        assert!(text.starts_with(&line) && text.contains(said), "{text}");
        let asked = calls.get();
        assert_eq!((host.tick(), calls.get()), (Err(Error::Fault(text)), asked));
        assert_eq!((position(&host), host.frame()), (before, frame));

        assert_eq!(save(&mut host, &project, HOOKS), Event::Reloaded);
        host.tick().unwrap();
        assert_eq!(position(&host), before + vec3(asked as f32 + 1.0, 1.0, 0.0));
    }

    let failed = save(&mut host, &project, "nonsense");
    assert!(matches!(&failed, Event::BuildFailed(text) if text.contains("src/lib.rs")), "{failed}");
    host.tick().unwrap();
    host.seek(77).unwrap();
    assert_eq!(position(&host), way[77]);
}
