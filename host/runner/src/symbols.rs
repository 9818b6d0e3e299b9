//! From offsets in a library to functions, files and lines.

use addr2line::Loader;
use object::{Object, ObjectSymbol, ReadCache};
use std::fs::File;
use std::path::Path;

/// How far to look for a line when the optimiser has merged code and left line 0.
const NEARBY_BYTES: u64 = 256;

pub(crate) struct Frame {
    /// Mangled.
    pub function: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

/// The frames of `stack` that are in `library`, inlined ones included, innermost first.
pub(crate) fn symbolise(library: &Path, stack: &[u64]) -> Vec<Frame> {
    #[cfg(windows)]
    if let Some(frames) = frames_in_pdb(&library.with_extension("pdb"), stack) {
        return frames;
    }
    let (Ok(loader), Ok(metadata)) = (Loader::new(library), library.metadata()) else {
        return Vec::new();
    };
    let offsets = stack.iter().filter(|&&offset| offset < metadata.len());
    offsets.flat_map(|offset| frames_at(&loader, offset + loader.relative_address_base())).collect()
}

/// Microsoft's linker keeps the lines in a file of their own.
#[cfg(windows)]
fn frames_in_pdb(file: &Path, stack: &[u64]) -> Option<Vec<Frame>> {
    let pdb = pdb_addr2line::pdb::PDB::open(File::open(file).ok()?).ok()?;
    let data = pdb_addr2line::ContextPdbData::try_from_pdb(pdb).ok()?;
    let context = data.make_context().ok()?;
    let functions =
        stack.iter().filter_map(|&offset| context.find_frames(offset.try_into().ok()?).ok()?);
    let frame = |pdb_addr2line::Frame { function, file, line }| Frame {
        function: function.unwrap_or_default(),
        file: file.map(Into::into),
        line: line.filter(|&line| line > 0),
    };
    Some(functions.flat_map(|it| it.frames).map(frame).collect())
}

fn frames_at(loader: &Loader, address: u64) -> Vec<Frame> {
    let function = loader.find_symbol(address).unwrap_or_default();
    let is_same_function = |other: &u64| loader.find_symbol(*other) == Some(function);
    let has_line =
        |at: &u64| loader.find_location(*at).is_ok_and(|it| it.is_some_and(|it| it.line.is_some()));
    let nearby = (0..NEARBY_BYTES).flat_map(|step| [address + step, address.saturating_sub(step)]);
    let address = nearby.filter(is_same_function).find(has_line).unwrap_or(address);

    let mut frames = vec![Frame { function: function.to_owned(), file: None, line: None }];
    let Ok(mut inlined) = loader.find_frames(address) else { return frames };
    while let Ok(Some(frame)) = inlined.next() {
        let (file, line) = frame.location.map_or((None, None), |at| (at.file, at.line));
        frames.push(Frame { function: String::new(), file: file.map(str::to_owned), line });
    }
    frames
}

/// Whether the SDK's is the library's only code that sets a logger for the `log` crate. If that
/// has no symbol, the library is stripped or inlined across crates, and there is no telling.
pub fn sets_no_logger(library: &Path) -> bool {
    // Rust's symbols have each name after its length.
    let is_setter = |name: &str| name.contains("3log") && name.contains("_logger");
    let setters = symbols_like(library, is_setter).unwrap_or_default();
    let has = |name: &str| setters.iter().any(|symbol| symbol.contains(name));
    has("3log15set_logger_racy")
        && !["3log10set_logger", "3log16set_boxed_logger", "3log16set_logger_inner"]
            .into_iter()
            .any(has)
}

fn symbols_like(library: &Path, is_wanted: impl Fn(&str) -> bool) -> Option<Vec<String>> {
    #[cfg(windows)]
    if let Ok(file) = File::open(library.with_extension("pdb")) {
        use pdb_addr2line::pdb::{FallibleIterator, PDB};
        let table = PDB::open(file).ok()?.global_symbols().ok()?;
        let names = table
            .iter()
            .iterator()
            .filter_map(|it| Some(it.ok()?.parse().ok()?.name()?.to_string()));
        return Some(names.filter(|it| is_wanted(it)).map(Into::into).collect());
    }
    let file = ReadCache::new(File::open(library).ok()?);
    let names = object::File::parse(&file).ok()?;
    let names = names.symbols().filter_map(|symbol| symbol.name().ok());
    Some(names.filter(|it| is_wanted(it)).map(Into::into).collect())
}
