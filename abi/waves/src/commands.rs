//! What a game adds to the language.

use rekindle::Ctx;

/// What a command takes between its brackets.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Parameter {
    /// A number, or `random(a, b)`.
    Number,
    /// One of these words.
    Word(Vec<String>),
    /// Anything in double quotes.
    Text,
}

impl Parameter {
    /// One of `words`, such as the keys of a map of prefabs.
    pub fn one_of(words: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::Word(words.into_iter().map(|word| word.to_string()).collect())
    }
}

#[derive(Debug)]
pub(crate) struct Signature {
    pub name: &'static str,
    pub parameters: Vec<Parameter>,
}

/// The commands of a game. Their closures may borrow the other fields of the behaviour.
#[derive(Default)]
pub struct Commands<'a> {
    pub(crate) signatures: Vec<Signature>,
    pub(crate) actions: Vec<Action<'a>>,
}

type Action<'a> = Box<dyn FnMut(&mut Ctx, &Arguments) + 'a>;

impl<'a> Commands<'a> {
    /// None so far: only `loop` and `wait` are built in.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a command. Scripts may write its name in any letter case, with or without its spaces.
    #[must_use]
    pub fn with(
        mut self,
        name: &'static str,
        parameters: impl Into<Vec<Parameter>>,
        action: impl FnMut(&mut Ctx, &Arguments) + 'a,
    ) -> Self {
        self.signatures.push(Signature { name, parameters: parameters.into() });
        self.actions.push(Box::new(action));
        self
    }
}

/// What a script gave a command. They fit its parameters, and each `random` has been drawn.
#[derive(Debug, PartialEq)]
pub struct Arguments(pub(crate) Vec<Value>);

#[derive(Debug, PartialEq)]
pub(crate) enum Value {
    Number(f32),
    Text(String),
}

impl Arguments {
    /// The number at `index`, from 0.
    ///
    /// # Panics
    /// If the command has no [`Parameter::Number`] there.
    #[track_caller]
    pub fn number(&self, index: usize) -> f32 {
        match self.0.get(index) {
            Some(Value::Number(number)) => *number,
            _ => panic!("this command's parameter {index} is no number"),
        }
    }

    /// The text at `index`, or the word there as the game spells it.
    ///
    /// # Panics
    /// If the command has no [`Parameter::Text`] or [`Parameter::Word`] there.
    #[track_caller]
    pub fn text(&self, index: usize) -> &str {
        match self.0.get(index) {
            Some(Value::Text(text)) => text,
            _ => panic!("this command's parameter {index} is no word or text"),
        }
    }
}
