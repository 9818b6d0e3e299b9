//! A script that has been read.

use crate::error::Place;

/// Gives a number from the first to the second.
pub(crate) type Dice<'a> = &'a dyn Fn(f32, f32) -> f32;

/// At least one wave, in the order of their numbers.
#[derive(Debug)]
pub(crate) struct Script {
    pub waves: Vec<Wave>,
}

impl Script {
    pub(crate) fn wave(&self, number: u32) -> Option<&Wave> {
        let index = self.waves.binary_search_by_key(&number, |wave| wave.number);
        index.ok().map(|index| &self.waves[index])
    }

    pub(crate) fn wave_after(&self, number: u32) -> Option<&Wave> {
        self.waves.get(self.waves.partition_point(|wave| wave.number <= number))
    }
}

/// Its steps are flat, so that a place in it is an index: a loop's body ends with [`Step::Again`].
#[derive(Debug)]
pub(crate) struct Wave {
    pub number: u32,
    pub place: Place,
    pub steps: Vec<Step>,
    /// Of each step.
    pub places: Vec<Place>,
}

impl Wave {
    /// The index and count of each loop that the step at `index` is in, from the outermost.
    pub(crate) fn loops_around(&self, index: usize) -> Vec<(usize, &Number)> {
        let mut open = Vec::new();
        for (index, step) in self.steps.iter().enumerate().take(index) {
            match step {
                Step::Loop(count) => open.push((index, count)),
                Step::Again => drop(open.pop()),
                _ => {}
            }
        }
        open
    }

    /// The index after the loop that begins at `head`.
    pub(crate) fn after_loop(&self, head: usize) -> usize {
        let mut depth = 0;
        let length = self.steps[head..].iter().position(|step| {
            depth += i32::from(matches!(step, Step::Loop(_))) - i32::from(*step == Step::Again);
            depth == 0
        });
        length.map_or(self.steps.len(), |length| head + length + 1)
    }
}

#[derive(Debug, PartialEq)]
pub(crate) enum Step {
    /// The game's command of this index.
    Call(usize, Vec<Argument>),
    Wait(Number),
    Loop(Number),
    Again,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Argument {
    Number(Number),
    Text(String),
}

#[derive(Debug, PartialEq)]
pub(crate) enum Number {
    Exactly(f32),
    Random(Box<[Number; 2]>),
}

impl Number {
    pub(crate) fn draw(&self, dice: Dice<'_>) -> f32 {
        match self {
            Self::Exactly(number) => *number,
            Self::Random(ends) => {
                let [a, b] = ends.each_ref().map(|end| end.draw(dice));
                dice(a.min(b), a.max(b))
            }
        }
    }

    /// Each whole number is equally likely, the two ends included.
    pub(crate) fn draw_count(&self, dice: Dice<'_>) -> u32 {
        self.draw(&|low, high| dice(low, high + 1.0).floor().min(high)) as u32
    }

    /// The numbers as written. Whatever is drawn lies among them.
    pub(crate) fn literals(&self) -> Vec<f32> {
        match self {
            Self::Exactly(number) => vec![*number],
            Self::Random(ends) => ends.iter().flat_map(Self::literals).collect(),
        }
    }
}
