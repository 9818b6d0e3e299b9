//! Cuts a scene file at each `[[entity]]`. Parsing the blocks one by one takes a fraction of the
//! time and memory that one tree for the whole file would.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// Where each entity's block starts.
pub(super) fn block_starts(text: &str) -> impl Iterator<Item = usize> {
    sections(text).filter(|(_, rest)| is_entity_header(rest)).map(|(start, _)| start)
}

/// Where each table starts, and the text from its header on. The comments and blank lines above a
/// header are its table's. The last has no header, and is the comments that end the text.
fn sections(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut depth = 0usize;
    let mut is_line_blank = true;
    // Just past the last line that held more than a comment.
    let mut after_content = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    Source::new(text).lex().filter_map(move |token| {
        let span = token.span();
        match token.kind() {
            TokenKind::Whitespace | TokenKind::Comment => return None,
            TokenKind::Newline => {
                if !std::mem::replace(&mut is_line_blank, true) {
                    after_content = span.end();
                }
                return None;
            }
            TokenKind::Eof => {
                return Some((if is_line_blank { after_content } else { text.len() }, ""));
            }
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
        let starts_line = std::mem::replace(&mut is_line_blank, false);
        let is_header = starts_line && depth == 1 && token.kind() == TokenKind::LeftSquareBracket;
        is_header.then(|| (after_content, &text[span.start()..]))
    })
}

fn is_entity_header(rest: &str) -> bool {
    let Some(rest) = rest.strip_prefix("[[") else { return false };
    after_entity_key(rest.trim_start_matches([' ', '\t'])).is_some_and(|it| it.starts_with("]]"))
}

/// A block's own text, and what belongs to the file instead: other tables, and closing comments.
pub(super) fn split_off_foreign(block: &str) -> (String, String) {
    let (mut own, mut foreign) = (String::new(), String::new());
    let mut sections = sections(block).peekable();
    while let Some((start, rest)) = sections.next() {
        let end = sections.peek().map_or(block.len(), |next| next.0);
        let part = if is_within_entity(rest) { &mut own } else { &mut foreign };
        part.push_str(&block[start..end]);
    }
    if foreign.trim().is_empty() {
        foreign.clear();
    }
    (own, foreign)
}

fn is_within_entity(header: &str) -> bool {
    let name = header.trim_start_matches(['[', ' ', '\t']);
    after_entity_key(name).is_some_and(|after| after.starts_with(['.', ']']))
}

fn after_entity_key(name: &str) -> Option<&str> {
    let after = ["entity", "\"entity\"", "'entity'"].iter().find_map(|key| name.strip_prefix(key));
    Some(after?.trim_start_matches([' ', '\t']))
}

/// Where the line after a block's `[[entity]]` starts.
pub(super) fn after_header(block: &str) -> usize {
    let header = sections(block).next().map_or(0, |(_, rest)| block.len() - rest.len());
    block[header..].find('\n').map_or(block.len(), |end| header + end + 1)
}

pub(super) fn comments(text: &str) -> impl Iterator<Item = &str> {
    let tokens = Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
    tokens.map(|token| &text[token.span().start()..token.span().end()])
}

/// Adds lines to a text whose last line may have no end.
pub(super) fn append_lines(text: &mut String, lines: &str) {
    let is_open = !text.ends_with('\n') && !["", "\u{feff}"].contains(&text.as_str());
    if is_open && !lines.is_empty() && !lines.starts_with(['\r', '\n']) {
        text.push_str(if lines.contains("\r\n") { "\r\n" } else { "\n" });
    }
    text.push_str(lines);
}
