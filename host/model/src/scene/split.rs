//! Cuts a scene file at each `[[entity]]`. Parsing the blocks one by one takes a fraction of the
//! time and memory that one tree for the whole file would.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// Where each entity's block starts. The comments and blank lines above a header are its block's.
pub(super) fn block_starts(text: &str) -> impl Iterator<Item = usize> {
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
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
        let starts_line = std::mem::replace(&mut is_line_blank, false);
        (starts_line && depth == 1 && is_entity_header(&text[span.start()..]))
            .then_some(after_content)
    })
}

fn is_entity_header(rest: &str) -> bool {
    let Some(rest) = rest.strip_prefix("[[") else { return false };
    let name = rest.trim_start_matches([' ', '\t']);
    let after = ["entity", "\"entity\"", "'entity'"].iter().find_map(|key| name.strip_prefix(key));
    after.is_some_and(|after| after.trim_start_matches([' ', '\t']).starts_with("]]"))
}
