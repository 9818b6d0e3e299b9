//! From text to a script, checked against the game's commands.

use crate::commands::{Parameter, Signature};
use crate::error::{Error, Place};
use crate::scanner::{Scanner, plain};
use crate::script::{Argument, Number, Script, Step, Wave};
use std::collections::BTreeMap;

/// Of loops, and of `random`s.
const MAX_DEPTH: usize = 16;
/// Of a loop, times those of the loops around it.
const MAX_ROUNDS: f32 = 1e6;

pub(crate) fn parse(text: &str, commands: &[Signature]) -> Result<Script, Error> {
    let mut parser = Parser { scanner: Scanner::new(text)?, commands };
    let mut waves = BTreeMap::<u32, Wave>::new();
    while waves.is_empty() || !parser.scanner.is_at_end() {
        let wave = parser.wave()?;
        if let Some(Wave { number, place, .. }) = waves.get(&wave.number) {
            let cause = format!("there is a wave {number} already, in line {}", place.line);
            return Err(wave.place.error(cause));
        }
        waves.insert(wave.number, wave);
    }
    Ok(Script { waves: waves.into_values().collect() })
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    commands: &'a [Signature],
}

struct OpenLoop {
    place: Place,
    rounds: f32,
}

impl Parser<'_> {
    fn wave(&mut self) -> Result<Wave, Error> {
        let place = self.scanner.place;
        let heading = self.scanner.name()?.ok_or_else(|| self.scanner.expected("`wave 1:`"))?;
        let misplaced =
            || place.error(format!("expected a wave like `wave 1:`, but found `{heading}`"));
        let number = wave_number(heading).ok_or_else(misplaced)?;
        self.scanner.expect(':', "after the wave's number")?;

        let mut wave = Wave { number, place, steps: Vec::new(), places: Vec::new() };
        let mut loops = Vec::new();
        loop {
            while self.scanner.accept(';')? {}
            let place = self.scanner.place;
            let Some(step) = self.step(&wave, &mut loops)? else { break };
            wave.steps.push(step);
            wave.places.push(place);
        }
        while self.scanner.accept(';')? {}
        loops.pop().map_or(Ok(wave), |open| Err(open.place.error("this loop needs a `}`")))
    }

    /// Gives `None` for `end wave`.
    fn step(&mut self, wave: &Wave, loops: &mut Vec<OpenLoop>) -> Result<Option<Step>, Error> {
        let place = self.scanner.place;
        let unended = || wave.place.error(format!("wave {} needs an `end wave`", wave.number));
        if self.scanner.is_at_end() {
            return Err(unended());
        }
        if self.scanner.accept('}')? {
            loops.pop().ok_or_else(|| place.error("this `}` closes no loop"))?;
            return Ok(Some(Step::Again));
        }
        let name = self.scanner.name()?.ok_or_else(|| self.scanner.expected("a command"))?;
        Ok(Some(match plain(name).as_str() {
            "endwave" => return Ok(None),
            "wait" => Step::Wait(self.amount("wait")?),
            "loop" => Step::Loop(self.loop_head(place, loops)?),
            _ if wave_number(name).is_some() && self.scanner.sees(':') => return Err(unended()),
            _ => self.call(name, place)?,
        }))
    }

    fn loop_head(&mut self, place: Place, loops: &mut Vec<OpenLoop>) -> Result<Number, Error> {
        let count = self.amount("loop")?;
        let literals = count.literals();
        if let Some(broken) = literals.iter().find(|it| it.fract() != 0.0) {
            return Err(place.error(format!("a loop runs a whole number of times, not {broken}")));
        }
        let around = loops.last().map_or(1.0, |open| open.rounds);
        let rounds = around * literals.into_iter().fold(1.0, f32::max);
        if rounds > MAX_ROUNDS {
            let cause = format!("this loop, with any around it, runs more than {MAX_ROUNDS} times");
            return Err(place.error(cause));
        }
        if loops.len() == MAX_DEPTH {
            return Err(place.error(format!("loops nest at most {MAX_DEPTH} deep")));
        }
        self.scanner.expect('{', "to begin the loop")?;
        loops.push(OpenLoop { place, rounds });
        Ok(count)
    }

    /// The one number, in brackets, of `wait` or `loop`.
    fn amount(&mut self, name: &str) -> Result<Number, Error> {
        self.scanner.expect('(', &format!("after `{name}`"))?;
        let (place, amount) = (self.scanner.place, self.number(0)?);
        if amount.literals().iter().any(|it| *it < 0.0) {
            return Err(place.error(format!("`{name}` takes no negative number")));
        }
        self.scanner.expect(')', &format!("after the one number of `{name}`, like 2 or 0.5"))?;
        Ok(amount)
    }

    fn call(&mut self, name: &str, place: Place) -> Result<Step, Error> {
        let names = self.commands.iter().map(|command| command.name);
        let index = find(name, names.chain(["loop", "wait", "end wave"]), place)?;
        let Signature { name, parameters } = &self.commands[index];
        let usage: Vec<&str> = parameters.iter().map(describe).collect();
        let usage = format!("in `{name}({})`", usage.join(", "));

        self.scanner.expect('(', &usage)?;
        let mut arguments = Vec::new();
        for parameter in parameters {
            if !arguments.is_empty() {
                self.scanner.expect(',', &usage)?;
            }
            arguments.push(self.argument(parameter)?);
        }
        self.scanner.expect(')', &usage)?;
        Ok(Step::Call(index, arguments))
    }

    fn argument(&mut self, parameter: &Parameter) -> Result<Argument, Error> {
        Ok(match parameter {
            Parameter::Number => Argument::Number(self.number(0)?),
            Parameter::Text => Argument::Text(self.scanner.text()?.to_owned()),
            Parameter::Word(words) => {
                let (place, word) = (self.scanner.place, self.scanner.choice()?);
                if word.is_empty() {
                    return Err(self.scanner.expected(&listed(words.iter().map(String::as_str))));
                }
                Argument::Text(words[find(word, words.iter().map(String::as_str), place)?].clone())
            }
        })
    }

    fn number(&mut self, depth: usize) -> Result<Number, Error> {
        const USAGE: &str = "in `random(number, number)`";
        let place = self.scanner.place;
        let Some(name) = self.scanner.name()? else {
            return self.scanner.number().map(Number::Exactly);
        };
        if plain(name) != "random" {
            return Err(place.error(format!("expected a number or `random`, but found `{name}`")));
        }
        if depth == MAX_DEPTH {
            return Err(place.error(format!("`random` nests at most {MAX_DEPTH} deep")));
        }
        self.scanner.expect('(', USAGE)?;
        let first = self.number(depth + 1)?;
        self.scanner.expect(',', USAGE)?;
        let second = self.number(depth + 1)?;
        self.scanner.expect(')', USAGE)?;
        Ok(Number::Random(Box::new([first, second])))
    }
}

fn wave_number(heading: &str) -> Option<u32> {
    let (word, digits) = heading.split_at(heading.find(char::is_numeric)?);
    digits.parse().ok().filter(|_| plain(word) == "wave")
}

/// The index of `name` among the `known` ones.
fn find<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
    place: Place,
) -> Result<usize, Error> {
    let wanted = plain(name);
    let index = known.clone().position(|it| plain(it) == wanted);
    index.ok_or_else(|| place.error(format!("expected {}, but found `{name}`", listed(known))))
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    format!("one of `{}`", names.collect::<Vec<_>>().join("`, `"))
}

fn describe(parameter: &Parameter) -> &'static str {
    match parameter {
        Parameter::Number => "number",
        Parameter::Word(_) => "word",
        Parameter::Text => "\"text\"",
    }
}
