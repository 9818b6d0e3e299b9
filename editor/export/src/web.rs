//! An export for a browser: a page, two wasm modules, and all the content in one file.

use crate::players::Players;
use crate::shipment::{Exported, Shipment};
use crate::wasm;
use anyhow::{Context, Result};
use serde_json::json;
use std::fs;
use std::path::Path;
use xxhash_rust::xxh3::Xxh3;

const PAGE: &str = include_str!("../../web/page/index.html");
const SCRIPT: &str = include_str!("../../web/page/page.js");

/// A panic knows its line without debug information.
const PROFILE: [&str; 3] = ["debug=false", "strip=true", "lto=true"];

pub(crate) fn export(mut shipment: Shipment<'_>, out: &Path) -> Result<Exported> {
    let Shipment { project, checked, target, .. } = shipment;
    let players = Players::open(project.root(), target)?;
    let folder = players.module()?;
    let (player, glue) =
        (fs::read(folder.join("player_bg.wasm"))?, fs::read(folder.join("player.js"))?);
    let built =
        shipment.build_behaviours(&PROFILE, &wasm::game_arguments(&wasm::room_of(&player)?))?;
    let behaviours = fs::read(built.file("wasm")?)?;
    let room = wasm::room_of_game(&behaviours)?;

    let (mut data, mut listed, mut mods) = (Vec::new(), Vec::new(), Vec::new());
    for (name, path) in std::mem::take(&mut shipment.files) {
        if name.starts_with("mods/") {
            mods.push(name);
        } else if !name.ends_with(".lua") || name.starts_with("assets/") {
            let bytes = fs::read(path).with_context(|| format!("{name}: cannot read it"))?;
            listed.push((name, bytes.len()));
            data.extend(bytes);
        }
    }
    let bytes = player.len() + behaviours.len() + data.len();
    let files = [
        ("player.js", glue),
        ("player.wasm", player),
        ("game.wasm", behaviours),
        ("game.data", data),
        ("page.js", SCRIPT.into()),
    ];
    let mut hash = Xxh3::new();
    for (name, contents) in files {
        hash.update(&contents);
        shipment.write(name, contents)?;
    }
    let version = format!("{:016x}", hash.digest());
    let game = json!({
        "name": project.package_name()?,
        "version": version,
        "manifest": project.exported_manifest(None, [].iter())?,
        "files": listed,
        "bytes": bytes,
        "room": room,
        "capturesLog": rekindle_runner::sets_no_logger(&checked.library),
    });
    // No name may end the element that holds it.
    let game = game.to_string().replace('<', "\\u003c");
    shipment.write("index.html", PAGE.replace("{version}", &version).replace("{game}", &game))?;
    if !mods.is_empty() {
        shipment
            .warnings
            .push(format!("a browser runs no mods, so these are left out: {}", mods.join(", ")));
    }
    shipment.deliver(players.licences()?, out, "index.html", None)
}
