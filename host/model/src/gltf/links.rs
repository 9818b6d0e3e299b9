//! The files that a model draws on, and how it follows them when either is moved.

use super::container::{Resource, chunks, resolve};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::ops::Range;

/// The header of a binary file, and that of its JSON.
pub const HEADER_BYTES: usize = 20;

#[derive(Deserialize)]
struct Document<'a> {
    #[serde(default, borrow)]
    buffers: Vec<Linked<'a>>,
    #[serde(default, borrow)]
    images: Vec<Linked<'a>>,
}

#[derive(Deserialize)]
struct Linked<'a> {
    #[serde(borrow)]
    uri: Option<&'a RawValue>,
}

/// How much of a binary file that begins so holds its links. `None` if it is text, which may all.
pub fn length_with_links(header: &[u8]) -> Option<usize> {
    let length = header.strip_prefix(b"glTF")?.get(8..)?.first_chunk()?;
    Some(HEADER_BYTES + u32::from_le_bytes(*length) as usize)
}

/// Their paths, for a model at `path`. One that is damaged has none.
pub fn linked_files(path: &str, file: &[u8]) -> Vec<String> {
    let json = json_of(file).unwrap_or_default();
    links(path, json).into_iter().map(|(_, target)| target).collect()
}

/// The file of a model that was at `was` and is to be at `now`, with links to where `place_of` says
/// that its files are. `None` if those that it has lead there already.
pub fn relinked(
    file: &[u8],
    [was, now]: [&str; 2],
    place_of: impl Fn(&str) -> String,
) -> Option<Vec<u8>> {
    let old = json_of(file)?;
    let (mut json, from_there) = (old.to_vec(), links(now, old));
    for (span, target) in links(was, old).into_iter().rev() {
        let link = (span, place_of(&target));
        if !from_there.contains(&link) {
            json.splice(link.0, serde_json::to_vec(&uri_between(now, &link.1)).ok()?);
        }
    }
    if json == old || !file.starts_with(b"glTF") {
        return (json != old).then_some(json);
    }
    json.truncate(json.iter().rposition(|byte| !b" \0".contains(byte))? + 1);
    json.resize(json.len().next_multiple_of(4), b' ');
    let rest = file.get(HEADER_BYTES + old.len()..)?;
    let [whole, own] =
        [HEADER_BYTES + json.len() + rest.len(), json.len()].map(|it| (it as u32).to_le_bytes());
    Some([&file[..8], &whole, &own, b"JSON", &json, rest].concat())
}

/// `file` may end with its JSON.
fn json_of(file: &[u8]) -> Option<&[u8]> {
    match length_with_links(file) {
        Some(length) => Some(chunks(file.get(..length)?).ok()?.0),
        None => Some(file),
    }
}

/// Where each stands in the JSON, in order, and the path that it leads to.
fn links(path: &str, json: &[u8]) -> Vec<(Range<usize>, String)> {
    let text = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let document = Document::deserialize(&mut serde_json::Deserializer::from_slice(text));
    let all = document.into_iter().flat_map(|it| it.buffers.into_iter().chain(it.images));
    let link = |it: Linked<'_>| {
        let quoted = it.uri?.get();
        let uri: String =
            serde_json::from_str(quoted).ok().filter(|_| !quoted.starts_with("\"data:"))?;
        let Ok(Resource::File(target)) = resolve(path, &uri) else { return None };
        let start = quoted.as_ptr().addr() - json.as_ptr().addr();
        Some((start..start + quoted.len(), target))
    };
    let mut links: Vec<_> = all.filter_map(link).collect();
    links.sort_by_key(|(span, _)| span.start);
    links
}

fn uri_between(model: &str, target: &str) -> String {
    let (from, to): (Vec<&str>, Vec<&str>) =
        (model.split('/').collect(), target.split('/').collect());
    let (from, folders) = (&from[..from.len() - 1], &to[..to.len() - 1]);
    let shared = from.iter().zip(folders).take_while(|(a, b)| a == b).count();
    let down = to[shared..].iter().map(|name| urlencoding::encode(name));
    from[shared..].iter().map(|_| "..".into()).chain(down).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    const JSON: &str = r#"{"images": [{"uri": "Textures/a%20b.png"}, {"bufferView": 0}], "n": 1.50, "buffers": [{"uri": "data:,AA=="}, {"uri": "m.bin"}]}"#;

    fn binary(json: &str) -> Vec<u8> {
        let json = format!("{json:0$}", json.len().next_multiple_of(4));
        let [whole, own] = [json.len() + 32, json.len()].map(|it| (it as u32).to_le_bytes());
        [b"glTF\x02\0\0\0", &whole[..], &own, b"JSON", json.as_bytes(), b"\x04\0\0\0BIN\0data"]
            .concat()
    }

    #[test]
    fn only_the_links_change_when_a_model_or_its_texture_moves() {
        let texts: [fn(&str) -> Vec<u8>; 3] =
            [|it| it.into(), |it| format!("\u{feff}{it}\r\n").into(), binary];
        for file_of in texts {
            let (file, was) = (file_of(JSON), "assets/kit/m.gltf");
            assert_eq!(
                linked_files(was, &file),
                ["assets/kit/Textures/a b.png", "assets/kit/m.bin"]
            );
            assert_eq!(relinked(&file, [was, "assets/kit/n.gltf"], str::to_owned), None);
            assert_eq!(
                relinked(&file, [was, "assets/x/m.gltf"], |it| it.replace("kit", "x")),
                None
            );

            let away =
                JSON.replace("Textures/", "../kit/Textures/").replace("m.bin", "../kit/m.bin");
            assert_eq!(
                relinked(&file, [was, "assets/x/m.gltf"], str::to_owned),
                Some(file_of(&away))
            );
            for name in ["c", "cd", "cde", "cdef", "é #"] {
                let renamed = JSON.replace("a%20b", &urlencoding::encode(name));
                assert_eq!(
                    relinked(&file, [was; 2], |it| it.replace("a b", name)),
                    Some(file_of(&renamed))
                );
            }
            (0..file.len())
                .for_each(|end| drop(relinked(&file[..end], [was, "m.gltf"], str::to_owned)));
        }
    }
}
