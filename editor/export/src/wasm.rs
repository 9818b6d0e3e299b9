//! Links the player and the behaviours as two wasm modules, with one memory and one table of functions.
//!
//! The behaviours' data and functions are placed just above the player's, so a pointer means the same to both.

use anyhow::{Result, ensure};
use serde::Serialize;
use std::path::Path;
use wasm_bindgen_cli_support::Bindgen;
use wasmparser::{Parser, Payload, RefType, TypeRef};

const PAGE_BYTES: u64 = 1 << 16;
/// As much as behaviours have on a desktop. The world calls them, and needs as much.
const STACK: &str = "-zstack-size=8388608";

/// What a module needs at its start.
#[derive(Default, Serialize)]
pub(crate) struct Room {
    pages: u64,
    slots: u64,
}

pub(crate) fn player_arguments() -> Vec<String> {
    ["--export-table", "--growable-table", STACK].map(Into::into).into()
}

pub(crate) fn game_arguments(player: &Room) -> Vec<String> {
    // Without the export, each call would register the behaviours again.
    let fixed = [
        "--import-memory",
        "--import-table",
        "--no-stack-first",
        "--export=__wasm_call_ctors",
        STACK,
    ];
    let places = [
        format!("--global-base={}", player.pages * PAGE_BYTES),
        format!("--table-base={}", player.slots),
    ];
    fixed.map(Into::into).into_iter().chain(places).collect()
}

/// Writes `player.js` and `player_bg.wasm`.
pub(crate) fn bind(player: &Path, folder: &Path) -> Result<()> {
    Bindgen::new()
        .input_path(player)
        .out_name("player")
        .no_modules(true)?
        .keep_lld_exports(true)
        .remove_name_section(true)
        .generate(folder)
}

pub(crate) fn room_of(module: &[u8]) -> Result<Room> {
    Ok(survey(module)?.0)
}

/// The same for behaviours, which the page gives no functions.
pub(crate) fn room_of_game(module: &[u8]) -> Result<Room> {
    let (room, functions) = survey(module)?;
    let cause = if functions.iter().any(|it| it.contains("wbindgen") || it.contains("__wbg")) {
        "a dependency calls JavaScript through wasm-bindgen, which a game cannot. `cargo tree --target wasm32-unknown-unknown --invert wasm-bindgen` shows which".into()
    } else {
        format!(
            "the behaviours call functions that a browser does not have: {}",
            functions.join(", ")
        )
    };
    ensure!(functions.is_empty(), cause);
    Ok(room)
}

/// Also returns the functions that it imports.
fn survey(module: &[u8]) -> Result<(Room, Vec<String>)> {
    let (mut types, mut functions, mut room) = (Vec::new(), Vec::new(), Room::default());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    let import = import?;
                    functions.extend(
                        matches!(import.ty, TypeRef::Func(_)).then(|| import.name.to_owned()),
                    );
                    types.push(import.ty);
                }
            }
            Payload::TableSection(tables) => tables
                .into_iter()
                .try_for_each(|it| it.map(|it| types.push(TypeRef::Table(it.ty))))?,
            Payload::MemorySection(memories) => memories
                .into_iter()
                .try_for_each(|it| it.map(|it| types.push(TypeRef::Memory(it))))?,
            _ => {}
        }
    }
    for ty in types {
        match ty {
            TypeRef::Memory(memory) => room.pages = memory.initial,
            TypeRef::Table(table) if table.element_type == RefType::FUNCREF => {
                room.slots = table.initial
            }
            _ => {}
        }
    }
    Ok((room, functions))
}
