//! Which lines of a chunk have code. Lua tells that only of functions that exist, so this reads its bytecode.

use std::collections::BTreeSet;

/// The signature, the sizes and samples of the number types, and the count of upvalues.
const HEADER_BYTES: usize = 32;
/// Marks an instruction whose line is not given relative to the one before.
const ABSOLUTE: i8 = i8::MIN;

/// The chunk is compiled, and never run. The error is Lua's.
pub(crate) fn lines_with_code(text: &str, name: &str) -> Result<BTreeSet<u64>, String> {
    let lua = mlua::Lua::new_with(mlua::StdLib::NONE, mlua::LuaOptions::default())
        .map_err(|it| it.to_string())?;
    let chunk = lua
        .load(text.trim_start_matches('\u{feff}'))
        .set_name(format!("@{name}"))
        .set_mode(mlua::chunk::ChunkMode::Text);
    let (dump, mut lines) =
        (chunk.into_function().map_err(|it| it.to_string())?.dump(false), BTreeSet::new());
    dump.get(HEADER_BYTES..)
        .and_then(|it| Dump(it).function(&mut lines))
        .ok_or("its bytecode cannot be read")?;
    Ok(lines)
}

/// What is left of a dump of Lua 5.4.
struct Dump<'a>(&'a [u8]);

impl<'a> Dump<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn number(&mut self) -> Option<usize> {
        let digits = self.bytes(self.0.iter().position(|it| it & 0x80 != 0)? + 1)?;
        Some(digits.iter().fold(0, |number, digit| number << 7 | usize::from(digit & 0x7f)))
    }

    fn array(&mut self, item_bytes: usize) -> Option<&'a [u8]> {
        self.number().and_then(|count| self.bytes(count * item_bytes))
    }

    fn string(&mut self) -> Option<&'a [u8]> {
        self.number().and_then(|size| self.bytes(size.saturating_sub(1)))
    }

    fn function(&mut self, lines: &mut BTreeSet<u64>) -> Option<()> {
        let (_source, mut line, _last_line) =
            (self.string()?, self.number()? as u64, self.number()?);
        let (has_varargs, _instructions) = (self.bytes(3)?[1] != 0, self.array(4)?);
        for _constant in 0..self.number()? {
            // The low bits tell a number from a string, and the others hold nothing.
            match self.bytes(1)?[0] & 0xf {
                3 => self.bytes(8)?,
                4 => self.string()?,
                _ => &[],
            };
        }
        let _upvalues = self.array(3)?;
        (0..self.number()?).try_for_each(|_| self.function(lines))?;
        let (steps, _absolute_count) = (self.array(1)?, self.number()?);
        for (index, step) in steps.iter().map(|it| it.cast_signed()).enumerate() {
            line = match step {
                ABSOLUTE => self.number().and(self.number())? as u64,
                _ => line.checked_add_signed(step.into())?,
            };
            // No hook sees the instruction that gathers the `...`.
            lines.extend((index > 0 || !has_varargs).then_some(line));
        }
        (0..self.number()?)
            .try_for_each(|_local| self.string().and(self.number()).and(self.number()).map(drop))?;
        (0..self.number()?).try_for_each(|_upvalue| self.string().map(drop))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_with_instructions_count_however_far_apart() {
        for gap in [0, 1, 126, 127, 128, 300, 20_000] {
            let text = format!(
                "-- a mod\nlocal function f(a, ...)\n  --[[ x = 1\n ]]{}\n  if a then\n    return 1.5, 1 << 40, '{}'\n  else\n    f(true)\n  end\nend",
                "\n".repeat(gap as usize),
                "long".repeat(100)
            );
            assert_eq!(
                lines_with_code(&text, "m").unwrap(),
                [5, 6, 8, 10].map(|it| it + gap).into()
            );
        }
        assert_eq!(lines_with_code(&"x = 1\n".repeat(1000), "m").unwrap(), (1..=1000).collect());
        assert!(lines_with_code("\nx = = 1", "m").unwrap_err().contains("m:2"));
    }
}
