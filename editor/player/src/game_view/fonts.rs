//! A game's own fonts.

use crate::background::{Loaded, Loader};
use crate::files::read_up_to;
use crate::theme;
use anyhow::{Context as _, Result, anyhow, ensure};
use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontFamily};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::NullPen;
use skrifa::{FontRef, MetadataProvider};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

const MAX_FILE_BYTES: u64 = 64 << 20;
/// How many of a font's characters are tried.
const SAMPLE: usize = 256;

/// The error names the file.
pub fn read_font(project: &Path, path: &str) -> Result<Vec<u8>, String> {
    read_up_to(project, path, MAX_FILE_BYTES)
        .and_then(checked)
        .map_err(|cause| format!("cannot show {path}: {cause:#}"))
}

fn checked(bytes: Vec<u8>) -> Result<Vec<u8>> {
    ensure!(!bytes.starts_with(b"wOF"), "it is a web font: use its .ttf or .otf");
    let damaged = "it is damaged, or is no TrueType or OpenType font";
    let font = FontRef::from_index(&bytes, 0).map_err(|_| anyhow!(damaged))?;
    let is_inside =
        |offset: u32, length: u32| u64::from(offset) + u64::from(length) <= bytes.len() as u64;
    let tables = font.table_directory().table_records();
    ensure!(tables.iter().all(|it| is_inside(it.offset(), it.length())), "it is cut short");
    let (size, plain) = (Size::new(24.0), LocationRef::default());
    let (metrics, outlines, characters) =
        (font.metrics(size, plain), font.outline_glyphs(), font.charmap());
    ensure!(metrics.units_per_em > 0 && metrics.ascent > metrics.descent, damaged);
    ensure!(characters.mappings().next().is_some(), damaged);
    for (_, glyph) in characters.mappings().take(SAMPLE) {
        let outline = outlines.get(glyph).context("it is damaged, or its letters are pictures")?;
        outline.draw((size, plain), &mut NullPen).map_err(|_| anyhow!(damaged))?;
    }
    Ok(bytes)
}

#[derive(Default)]
pub(super) struct Fonts(pub Loader<Vec<u8>, FontFamily>);

impl Fonts {
    /// Hands those that have been read to egui, which has them from its next frame.
    pub(super) fn collect(&mut self, context: &Context, waits: bool, complaints: &mut Vec<String>) {
        let install = |path: &str, bytes: Vec<u8>| {
            // egui keeps the first font of each name.
            let name =
                format!("{path} {:x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(&bytes));
            let family = FontFamily::Name(name.as_str().into());
            let add = |name: &str, data: FontData, priority| {
                let families = vec![InsertFontFamily { family: family.clone(), priority }];
                context.add_font(FontInsert::new(name, data, families));
            };
            add(&name, FontData::from_owned(bytes), FontPriority::Highest);
            add(
                &format!("{name} fallback"),
                FontData::from_static(theme::STRONG_FACE),
                FontPriority::Lowest,
            );
            context.request_repaint();
            family
        };
        self.0.collect(waits, complaints, install);
    }

    /// Rekindle's own stands in for one that is damaged, or not there yet.
    pub(super) fn family(&mut self, context: &Context, path: Option<&str>) -> FontFamily {
        match path.map(|path| self.0.get(path, |it| read_font(&it.project, &it.path))) {
            Some(Loaded::Ready(family))
                if context.fonts(|it| it.definitions().families.contains_key(&family)) =>
            {
                family
            }
            _ => theme::strong_font().family,
        }
    }
}
