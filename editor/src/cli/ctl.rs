//! `rekindle ctl`

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;
use rekindle_player::terminal;
use rekindle_session::control::{self, LocalStream};
use rekindle_session::project::Project;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use serde_json::{Map, Value as Json, json};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = "\
Examples:
  rekindle ctl status
  rekindle ctl step frames=10
  rekindle ctl set entity=cube component=Spinner field=speed value=10
  rekindle ctl eval 'find(\"Cube\").Spinner.speed = 10'
  rekindle ctl eval - < selection.lua
  rekindle ctl repl")]
pub(super) struct CtlArgs {
    /// The project whose editor to reach [default: the one around the current folder]
    #[arg(long, short, value_name = "DIR")]
    project: Option<PathBuf>,
    /// A method of the control protocol, or `repl` for a Lua prompt
    method: String,
    /// Its parameters as KEY=VALUE, each value JSON or else text. For `eval`: Lua, or - for stdin
    #[arg(allow_hyphen_values = true)]
    params: Vec<String>,
}

pub(super) fn ctl(CtlArgs { project, method, params }: &CtlArgs) -> Result<()> {
    if let Some(param) = params.iter().find(|it| method != "eval" && !it.contains('=')) {
        let message = format!("write `{param}` as KEY=VALUE\n");
        clap::Error::raw(clap::error::ErrorKind::InvalidValue, message).exit();
    }
    let around = || {
        let here = std::env::current_dir().ok()?;
        here.ancestors().find(|folder| folder.join(".rekindle").is_dir()).map(PathBuf::from)
    };
    let folder = project.clone().or_else(around).unwrap_or_else(super::opening::default_project);
    let editor = Editor(control::connect(&Project::open(&folder)?)?);
    match (method.as_str(), &params[..]) {
        ("repl", []) => repl(editor),
        ("eval", [dash]) if dash == "-" => {
            editor.eval(&std::io::read_to_string(std::io::stdin())?)?.map_err(|it| anyhow!(it))
        }
        ("eval", words) => editor.eval(&words.join(" "))?.map_err(|it| anyhow!(it)),
        _ => match editor.call(method, named(params).into())? {
            Ok(Json::Null) => Ok(()),
            Ok(result) => Ok(writeln!(std::io::stdout(), "{result}")?),
            Err(refusal) => bail!(refusal),
        },
    }
}

fn named(params: &[String]) -> Map<String, Json> {
    let pairs = params.iter().filter_map(|param| param.split_once('='));
    let read = |value: &str| serde_json::from_str(value).unwrap_or_else(|_| value.into());
    pairs.map(|(key, value)| (key.to_owned(), read(value))).collect()
}

/// Also what completes a line of the REPL.
struct Editor(LocalStream);

impl Editor {
    /// The inner error is the editor's refusal.
    fn call(&self, method: &str, params: Json) -> Result<Result<Json, String>> {
        writeln!(
            &self.0,
            "{}",
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        )
        .context(GONE)?;
        // Nothing but notifications can follow the response, and a torn one is skipped like the rest.
        for line in BufReader::new(&self.0).lines() {
            let mut message: Json = serde_json::from_str(&line.context(GONE)?).unwrap_or_default();
            if let Some(refusal) = message["error"]["message"].as_str() {
                return Ok(Err(refusal.to_owned()));
            } else if message["id"] == 1 {
                return Ok(Ok(message["result"].take()));
            }
        }
        bail!(GONE)
    }

    /// Prints what the code printed, and then its results.
    fn eval(&self, code: &str) -> Result<Result<(), String>> {
        let evaluation = match self.call("eval", json!({"code": code, "in_full": true}))? {
            Ok(evaluation) => evaluation,
            Err(error) => return Ok(Err(error)),
        };
        let results = Some(&evaluation["text"]).filter(|text| *text != "");
        for line in evaluation["printed"]
            .as_array()
            .into_iter()
            .flatten()
            .chain(results)
            .filter_map(Json::as_str)
        {
            writeln!(std::io::stdout(), "{line}")?;
        }
        Ok(evaluation["error"].as_str().map_or(Ok(()), |error| Err(error.to_owned())))
    }
}

const GONE: &str = "the editor has closed";

impl Completer for Editor {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        end: usize,
        _: &rustyline::Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let lines = self.call("complete", json!({"code": &line[..end]})).ok().and_then(Result::ok);
        let lines: Vec<String> =
            lines.and_then(|lines| serde_json::from_value(lines).ok()).unwrap_or_default();
        let start =
            line[..end].trim_end_matches(|it: char| it.is_alphanumeric() || it == '_').len();
        Ok((start, lines.iter().filter_map(|line| line.get(start..)).map(str::to_owned).collect()))
    }
}

impl rustyline::Helper for Editor {}
impl rustyline::highlight::Highlighter for Editor {}
impl rustyline::validate::Validator for Editor {}
impl rustyline::hint::Hinter for Editor {
    type Hint = String;
}

fn repl(editor: Editor) -> Result<()> {
    let config = rustyline::Config::builder()
        .auto_add_history(true)
        .completion_type(rustyline::CompletionType::List);
    let mut terminal =
        rustyline::Editor::<Editor, rustyline::history::DefaultHistory>::with_config(
            config.build(),
        )?;
    terminal.set_helper(Some(Editor(editor.0.try_clone()?)));
    let mut code = String::new();
    loop {
        match terminal.readline(if code.is_empty() { "> " } else { ">> " }) {
            Ok(line) => code += &(line + "\n"),
            Err(ReadlineError::Interrupted) => code.clear(),
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(error.into()),
        }
        match editor.eval(&code)? {
            // The statement goes on in the next line.
            Err(error) if error.ends_with("<eof>") => continue,
            Err(error) => terminal::say(error),
            Ok(()) => {}
        }
        code.clear();
    }
}
