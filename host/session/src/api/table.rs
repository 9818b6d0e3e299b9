//! The macro behind the table of commands.

use crate::api::error::SessionError;
use crate::api::reply::{AnyResponder, Reply};

/// A command with the type of its reply. [`Remote::call`](crate::Remote::call) takes any.
pub trait Command {
    type Reply: Reply;
}

/// When and by whom a command may be given, and what it waits for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rule {
    /// It is refused during play.
    Editing,
    /// It is refused while editing.
    Playing,
    /// It is refused while a mod is at a breakpoint, in the middle of its turn.
    MovesTime,
    /// It goes to the game during play and else to the document, so a Stop that jumps the queue
    /// cancels it.
    OnEntities,
    /// It means little without a build, so a client's first such command waits for one.
    NeedsBuild,
    /// It waits until what is on disk has been built and loaded, or has failed.
    AwaitsBuild,
    /// Lua may give it at the console.
    Console,
    /// Any Lua may give it, mods too. No such command writes a file.
    Lua,
}

/// What has come of handing a command to its handler.
pub(crate) enum Handled<H> {
    /// `None` is a reply of the status, as it is once the session has tidied up.
    Now(Result<Option<Box<dyn Reply>>, SessionError>),
    /// The handler replies by itself, while the session goes on.
    Later(Deferral<H>),
}

type Deferral<H> = Box<dyn FnOnce(&mut H, AnyResponder)>;

/// Declares the commands. An entry is
///
/// ```text
/// fn handler(Name { parameter: Type = default }) -> Reply where Rule, Rule => check;
/// ```
///
/// The handler's name is also the protocol's method, unless `@internal` stands before it. Without a
/// reply type, the reply is the status.
/// `check` refuses parameters that make no sense together. The handlers under `later`
/// are given the responder.
macro_rules! commands {
    (
        now {$(
            $(#[$doc:meta])* $(@$method:ident)? fn $handler:ident($name:ident $($fields:tt)?)
            $(-> $reply:ty)? $(where $($rule:ident),+)? $(=> $check:path)?;
        )*}
        later {$(
            $(#[$late_doc:meta])* $(@$late_method:ident)? fn $late:ident($late_name:ident $($late_fields:tt)?)
            -> $late_reply:ty $(where $($late_rule:ident),+)?;
        )*}
    ) => {
        $(commands!(@declare $(#[$doc])* $name $($fields)? -> commands!(@or [$($reply)?] Status));)*
        $(commands!(@declare $(#[$late_doc])* $late_name $($late_fields)? -> $late_reply);)*

        /// Any command.
        #[derive(Clone, Debug)]
        pub enum AnyCommand {
            $($name($name),)*
            $($late_name($late_name),)*
        }

        /// Carries out every command.
        pub(crate) trait Handler: Sized {
            $(fn $handler(&mut self, command: $name) -> Result<commands!(@or [$($reply)?] ()), SessionError>;)*
            $(fn $late(&mut self, command: $late_name, responder: Responder<$late_reply>);)*
        }

        /// The protocol's methods.
        #[cfg(test)]
        fn methods() -> impl Iterator<Item = &'static str> {
            [
                $(commands!(@method $handler $($method)?),)*
                $(commands!(@method $late $($late_method)?),)*
            ]
            .into_iter()
            .flatten()
        }

        impl AnyCommand {
            /// The command that a request of the protocol stands for.
            pub(crate) fn parse(method: &str, params: serde_json::Value) -> Result<Self, ParseError> {
                let mut params = Params::new(params)?;
                let command = match Some(method) {
                    $(it if it == commands!(@method $handler $($method)?) => {
                        commands!(@unless [$($method)?] [return Err(ParseError::UnknownMethod(method.to_owned()))] {
                            let command = commands!(@read params $name $($fields)?);
                            $($check(&command).map_err(ParseError::InvalidParams)?;)?
                            Self::$name(command)
                        })
                    })*
                    $(it if it == commands!(@method $late $($late_method)?) => {
                        commands!(@unless [$($late_method)?] [return Err(ParseError::UnknownMethod(method.to_owned()))]
                            Self::$late_name(commands!(@read params $late_name $($late_fields)?)))
                    })*
                    _ => return Err(ParseError::UnknownMethod(method.to_owned())),
                };
                params.finish(method).map(|()| command)
            }

            pub(crate) fn has(&self, rule: Rule) -> bool {
                let rules: &[Rule] = match self {
                    $(Self::$name(_) => &[$($(Rule::$rule),+)?],)*
                    $(Self::$late_name(_) => &[$($(Rule::$late_rule),+)?],)*
                };
                rules.contains(&rule)
            }

            /// Whether the session may carry out later commands before it replies to this one.
            pub(crate) fn is_deferred(&self) -> bool {
                self.has(Rule::AwaitsBuild) || matches!(self, $(Self::$late_name(_))|*)
            }

            pub(crate) fn hand_to<H: Handler>(self, handler: &mut H) -> Handled<H> {
                match self {
                    $(Self::$name(command) => {
                        Handled::Now(handler.$handler(command).map(commands!(@reply $($reply)?)))
                    })*
                    $(Self::$late_name(command) => Handled::Later(Box::new(|handler, responder| {
                        handler.$late(command, Responder(responder, std::marker::PhantomData))
                    })),)*
                }
            }
        }
    };
    (@declare $(#[$doc:meta])* $name:ident -> $reply:ty) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name;

        commands!(@implement $name $reply);
    };
    (@declare $(#[$doc:meta])* $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $type:ty $(= $default:expr)?),* $(,)?
    } -> $reply:ty) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        commands!(@implement $name $reply);
    };
    (@implement $name:ident $reply:ty) => {
        impl Command for $name {
            type Reply = $reply;
        }

        impl From<$name> for AnyCommand {
            fn from(command: $name) -> Self {
                Self::$name(command)
            }
        }
    };
    (@read $params:ident $name:ident $({
        $($(#[$doc:meta])* $field:ident: $type:ty $(= $default:expr)?),* $(,)?
    })?) => {
        $name { $($($field: $params.take(stringify!($field), None $(.or(Some($default)))?)?),*)? }
    };
    (@method $handler:ident internal) => { None::<&str> };
    (@method $handler:ident) => { Some(stringify!($handler).trim_start_matches("r#")) };
    // An internal command's parameters need not be JSON.
    (@unless [internal] [$instead:expr] $($usual:tt)*) => { $instead };
    (@unless [] [$instead:expr] $($usual:tt)*) => { $($usual)* };
    (@or [] $default:ty) => { $default };
    (@or [$given:ty] $default:ty) => { $given };
    (@reply) => { |()| None };
    (@reply $reply:ty) => { |reply: $reply| Some(Box::new(reply) as Box<dyn Reply>) };
}

pub(crate) use commands;
