//! A `.gltf` or `.glb` file, with the buffers that it refers to.

use super::extensions;
use super::json::{Document, Whole, damaged};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::cell::Cell;

const JSON_CHUNK: &[u8] = b"JSON";
const BINARY_CHUNK: &[u8] = b"BIN\0";

/// For a model's file, and for its buffers together.
pub const MAX_MODEL_BYTES: u64 = 256 << 20;

/// Gives the bytes of a file, by its path in the project.
pub type Read<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

pub(super) struct Container<'a> {
    pub json: Document,
    /// How many numbers its accessors have given.
    pub numbers_read: Cell<usize>,
    path: &'a str,
    buffers: Vec<Vec<u8>>,
}

/// What a URI stands for.
pub(super) enum Resource {
    Bytes(Vec<u8>),
    /// By its path in the project.
    File(String),
}

impl<'a> Container<'a> {
    pub(super) fn open(path: &'a str, read: Read<'_>) -> Result<Self, String> {
        let bytes = read(path)?;
        let (text, mut blob) =
            if bytes.starts_with(b"glTF") { chunks(&bytes)? } else { (&bytes[..], None) };
        let text = String::from_utf8_lossy(text);
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\0');
        if !text.trim_start().starts_with('{') {
            return Err("it is damaged, or no glTF file: export it as .glb".into());
        }
        let json: Document = serde_json::from_str(text).map_err(damaged)?;
        if !json.asset.version.starts_with('2') {
            return Err(NOT_VERSION_2.into());
        }
        extensions::check_required(&json)?;
        if json.buffers.iter().map(|it| it.byte_length.0 as u64).sum::<u64>() > MAX_MODEL_BYTES {
            return Err(format!("its buffers are larger than {} MiB", MAX_MODEL_BYTES >> 20));
        }
        let mut file = Self { json, numbers_read: Cell::new(0), path, buffers: Vec::new() };
        for buffer in &file.json.buffers {
            let mut bytes = match buffer
                .uri
                .as_deref()
                .map(|uri| Ok::<_, String>((uri, file.resolve(uri)?)))
                .transpose()?
            {
                Some((_, Resource::Bytes(bytes))) => bytes,
                Some((uri, Resource::File(path))) => read(&path)
                    .map_err(|cause| format!("its buffers in {uri} cannot be read: {cause}"))?,
                None => blob.take().unwrap_or_default().to_vec(),
            };
            bytes.truncate(buffer.byte_length.0);
            bytes.shrink_to_fit();
            file.buffers.push(bytes);
        }
        Ok(file)
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub(super) fn view(&self, index: Whole) -> Result<(&[u8], usize), String> {
        let view = index.of(&self.json.buffer_views, "buffer view")?;
        let buffer = view.buffer.of(&self.buffers, "buffer")?;
        let bytes = buffer.get(view.byte_offset.0..).and_then(|it| it.get(..view.byte_length.0));
        let cut_off = || damaged(format!("buffer {} ends too early", view.buffer.0));
        Ok((bytes.ok_or_else(cut_off)?, view.byte_stride.0))
    }

    pub(super) fn resolve(&self, uri: &str) -> Result<Resource, String> {
        resolve(self.path, uri)
    }
}

/// `model` is the path of the file that has the URI.
pub(super) fn resolve(model: &str, uri: &str) -> Result<Resource, String> {
    if let Some(data) = uri.strip_prefix("data:") {
        let encoded = data.split_once(',').map_or(data, |it| it.1);
        return BASE64_STANDARD.decode(encoded).map(Resource::Bytes).map_err(damaged);
    }
    let name = urlencoding::decode(uri).map_err(damaged)?;
    let outside = || {
        format!(
            "it refers to {name}, outside the project: export it as .glb, which holds everything"
        )
    };
    if name.contains(':') || name.starts_with(['/', '\\']) {
        return Err(outside());
    }
    let mut names: Vec<&str> = model.split('/').collect();
    names.pop();
    for name in name.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop().ok_or_else(outside)?),
            name => names.push(name),
        }
    }
    Ok(Resource::File(names.join("/")))
}

const NOT_VERSION_2: &str = "it is not glTF 2.0: export it again as that";

/// The JSON of a binary file, and its buffer.
pub(super) fn chunks(file: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let cut_off = || damaged("the file ends too early");
    let (header, mut rest) = file.split_at_checked(12).ok_or_else(cut_off)?;
    if header[4..8] != 2u32.to_le_bytes() {
        return Err(NOT_VERSION_2.into());
    }
    let (mut json, mut blob) = (None, None);
    while blob.is_none()
        && let Some((&[a, b, c, d, ref kind @ ..], after)) = rest.split_first_chunk::<8>()
    {
        let length = u32::from_le_bytes([a, b, c, d]) as usize;
        let (chunk, after) = after.split_at_checked(length).ok_or_else(cut_off)?;
        match &kind[..] {
            JSON_CHUNK => json = json.or(Some(chunk)),
            BINARY_CHUNK => blob = Some(chunk),
            _ => {}
        }
        rest = after;
    }
    Ok((json.ok_or_else(cut_off)?, blob))
}
