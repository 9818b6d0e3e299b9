//! A program that embeds Rekindle. It must go on compiling.

use rekindle_embed::rekindle::{Key, Mesh, Transform, glam::Vec2};
use rekindle_embed::{Entity, Error, Event, Host};
use std::ops::RangeInclusive;
use std::time::Duration;

#[expect(dead_code)]
fn main() -> Result<(), Error> {
    rekindle_embed::init();
    let mut host = Host::open("my-game")?;
    host.service("high score", |level: String| level.len());
    host.set_input(Key::Space, Vec2::X)?;
    match host.tick() {
        Err(Error::Fault(why) | Error::Refused(why)) => println!("{why}"),
        Err(error @ Error::NotBuilt) => println!("{error}"),
        _ => {}
    }
    let (_, history): (Duration, RangeInclusive<u64>) = (host.tick_length(), host.history());
    host.seek(host.frame().min(*history.end()))?;
    host.entities().for_each(|it: Entity<'_>| {
        let _: (&str, &str, Transform, Option<Mesh>) =
            (it.id(), it.name(), it.transform(), it.mesh());
    });
    for event in host.events() {
        match event {
            Event::BuildFailed(text) | Event::Log(text) => println!("{text}"),
            Event::Reloaded | Event::Quit => println!("{event}"),
            _ => {}
        }
    }
    Ok(())
}
