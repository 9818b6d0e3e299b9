//! Reads a script's names, numbers and signs, and passes over its spacing and comments.

use crate::error::{Error, Place};

/// What is left of a name without its letter case and spacing.
pub(crate) fn plain(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn ends_line(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Each method leaves it at the start of the next thing to read.
pub(crate) struct Scanner<'a> {
    rest: &'a str,
    pub place: Place,
    /// Just after the last thing read: where something that was forgotten belongs.
    last_end: Place,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str) -> Result<Self, Error> {
        let place = Place { line: 1, column: 1 };
        let mut scanner =
            Self { rest: text.trim_start_matches('\u{feff}'), place, last_end: place };
        scanner.skip_spacing()?;
        Ok(scanner)
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    pub(crate) fn sees(&self, sign: char) -> bool {
        self.rest.starts_with(sign)
    }

    pub(crate) fn accept(&mut self, sign: char) -> Result<bool, Error> {
        let is_next = self.sees(sign);
        if is_next {
            self.take(sign.len_utf8())?;
        }
        Ok(is_next)
    }

    pub(crate) fn expect(&mut self, sign: char, purpose: &str) -> Result<(), Error> {
        if self.accept(sign)? {
            return Ok(());
        }
        let error = self.expected(&format!("`{sign}` {purpose}"));
        let is_forgotten = self.place.line > self.last_end.line;
        Err(if is_forgotten { self.last_end.error(error.cause) } else { error })
    }

    /// The words up to the next sign or the end of the line, if a letter is next.
    pub(crate) fn name(&mut self) -> Result<Option<&'a str>, Error> {
        if !self.rest.starts_with(char::is_alphabetic) {
            return Ok(None);
        }
        let is_part =
            |it: char| it.is_alphanumeric() || it == '_' || (it.is_whitespace() && !ends_line(it));
        self.word(is_part).map(Some)
    }

    /// One of a command's words, which may also begin with a digit or hold a hyphen.
    pub(crate) fn choice(&mut self) -> Result<&'a str, Error> {
        self.word(|it| {
            it.is_alphanumeric() || "_-".contains(it) || it.is_whitespace() && !ends_line(it)
        })
    }

    pub(crate) fn number(&mut self) -> Result<f32, Error> {
        let place = self.place;
        let is_negative = !self.accept('+')? && (self.accept('-')? || self.accept('−')?);
        if !self.rest.starts_with(|it: char| it.is_ascii_digit() || it == '.') {
            return Err(self.expected("a number"));
        }
        let written = self.word(|it| it.is_alphanumeric() || ".+-".contains(it))?;
        match written.parse::<f32>() {
            Ok(number) if number.is_finite() => Ok(if is_negative { -number } else { number }),
            Ok(_) => Err(place.error("this number is too large")),
            Err(_) => {
                Err(place.error(format!("`{written}` is no number: write it like 2 or -0.5")))
            }
        }
    }

    pub(crate) fn text(&mut self) -> Result<&'a str, Error> {
        let Some(inside) = self.rest.strip_prefix(['"', '“']) else {
            return Err(self.expected("a text in double quotes"));
        };
        let closing = if self.sees('"') { '"' } else { '”' };
        let line = inside.split(ends_line).next().unwrap_or_default();
        let unclosed = || self.place.error("this text needs its closing quote on the same line");
        let (text, _) = line.split_once(closing).ok_or_else(unclosed)?;
        self.take(self.rest.len() - inside.len() + text.len() + closing.len_utf8())?;
        Ok(text)
    }

    pub(crate) fn expected(&self, what: &str) -> Error {
        let found = match self.rest.chars().next() {
            None => "the end of the file".into(),
            Some(it) if it.is_ascii_graphic() || it.is_alphanumeric() => format!("`{it}`"),
            Some(it) => format!("the character U+{:04X}", u32::from(it)),
        };
        self.place.error(format!("expected {what}, but found {found}"))
    }

    fn word(&mut self, is_part: impl Fn(char) -> bool) -> Result<&'a str, Error> {
        let word = self.rest.split(|it| !is_part(it)).next().unwrap_or_default().trim_end();
        self.take(word.len()).map(|()| word)
    }

    fn take(&mut self, bytes: usize) -> Result<(), Error> {
        self.advance(bytes);
        self.last_end = self.place;
        self.skip_spacing()
    }

    fn skip_spacing(&mut self) -> Result<(), Error> {
        loop {
            self.advance(self.rest.len() - self.rest.trim_start().len());
            if self.rest.starts_with("//") || self.sees('#') {
                self.advance(self.rest.find(ends_line).unwrap_or(self.rest.len()));
            } else if let Some(inside) = self.rest.strip_prefix("/*") {
                let unclosed = || self.place.error("this comment needs a `*/`");
                self.advance(inside.find("*/").ok_or_else(unclosed)? + "/**/".len());
            } else {
                return Ok(());
            }
        }
    }

    fn advance(&mut self, bytes: usize) {
        let (passed, rest) = self.rest.split_at(bytes);
        for (index, character) in passed.char_indices() {
            if ends_line(character) && !self.rest[index..].starts_with("\r\n") {
                self.place = Place { line: self.place.line + 1, column: 1 };
            } else {
                self.place.column += 1;
            }
        }
        self.rest = rest;
    }
}
