//! The console's line for Lua.

use super::{theme, widgets};
use egui::text::{CCursor, CCursorRange};
use egui::{Event, Id, Key, Label, TextEdit, Ui};
use lucide_icons::Icon;
use rekindle_model::diagnostic::Level;
use rekindle_model::value::Value;
use rekindle_player::client::Client;
use rekindle_session::command;
use std::sync::mpsc::{self, Receiver};

const MAX_HISTORY: usize = 200;
const KEYS: [Key; 4] = [Key::Enter, Key::ArrowUp, Key::ArrowDown, Key::Tab];

#[derive(Default)]
pub(super) struct Prompt {
    line: String,
    /// Oldest first.
    pub history: Vec<String>,
    /// How far back in the history the line is from, and what had been typed before going there.
    recalled: Option<(usize, String)>,
    /// The line that is being completed, and the answer to come.
    asked: Option<(String, Receiver<Vec<String>>)>,
    /// The ways that the line could go on, once Tab has found several.
    choices: String,
    typed_ahead: Vec<Event>,
}

impl Prompt {
    pub(super) fn id() -> Id {
        Id::unique("prompt")
    }

    pub(super) fn show(&mut self, ui: &mut Ui, client: &Client) {
        let has_focus = ui.memory(|memory| memory.has_focus(Self::id()));
        let key = has_focus.then(|| ui.input_mut(|it| self.take_key(&mut it.events))).flatten();
        if !self.choices.is_empty() {
            widgets::row(ui, |ui| {
                ui.add(Label::new(widgets::faint(&self.choices).monospace()).truncate())
            });
        }
        widgets::row(ui, |ui| {
            widgets::icon(ui, Icon::ChevronRight, theme::ACCENT);
            let hint = "Lua, such as cube { position = ahead(5) }. Tab completes.";
            let text_box =
                TextEdit::singleline(&mut self.line).id(Self::id()).code_editor().hint_text(hint);
            let response = ui.add(text_box.desired_width(f32::INFINITY));
            ui.ctx().accesskit_node_builder(response.id, |node| node.set_label("Lua"));
            if response.changed() {
                self.choices.clear();
            }
        });

        let typed = self.line.clone();
        match key {
            Some(Key::Enter) => self.run(client),
            Some(Key::Tab) => self.ask_for_choices(ui, client),
            Some(arrow) => self.recall(arrow == Key::ArrowUp),
            None => self.take_choices(),
        }
        if self.line != typed {
            let mut state = TextEdit::load_state(ui.ctx(), Self::id()).unwrap_or_default();
            let end = CCursor::new(self.line.chars().count());
            state.cursor.set_char_range(Some(CCursorRange::one(end)));
            state.store(ui.ctx(), Self::id());
        }
        if key.is_some() || self.line != typed {
            ui.ctx().request_repaint();
        }
    }

    /// Takes the first key that acts on the line, and leaves only what was typed before it. A slow
    /// frame may hold the end of one line and the start of the next.
    fn take_key(&mut self, events: &mut Vec<Event>) -> Option<Key> {
        events.splice(..0, self.typed_ahead.drain(..));
        let (index, key) = events.iter().enumerate().find_map(|(index, event)| match event {
            Event::Key { key, pressed: true, modifiers, .. } if modifiers.is_none() => {
                KEYS.contains(key).then_some((index, *key))
            }
            _ => None,
        })?;
        let is_typing = |it: &mut Event| matches!(it, Event::Key { .. } | Event::Text(_));
        self.typed_ahead = events.extract_if(index.., is_typing).skip(1).collect();
        Some(key)
    }

    fn run(&mut self, client: &Client) {
        let code = std::mem::take(&mut self.line);
        (self.recalled, self.choices) = Default::default();
        if code.trim().is_empty() {
            return;
        }
        self.history.retain(|earlier| *earlier != code);
        self.history.push(code.clone());
        self.history.drain(..self.history.len().saturating_sub(MAX_HISTORY));
        client.mirror().say(Level::Debug, format!("> {code}"));
        client.send_and_say(command::Eval { code, in_full: true }, |evaluation| {
            evaluation.error.map_or(Ok(evaluation.text), Err)
        });
    }

    fn recall(&mut self, is_back: bool) {
        let (back, draft) = self.recalled.take().unwrap_or_else(|| (0, self.line.clone()));
        let back = if is_back { self.history.len().min(back + 1) } else { back.saturating_sub(1) };
        self.line = self.history.get(self.history.len() - back).unwrap_or(&draft).clone();
        self.recalled = (back > 0).then_some((back, draft));
    }

    fn ask_for_choices(&mut self, ui: &Ui, client: &Client) {
        let ((sender, answer), context) = (mpsc::channel(), ui.ctx().clone());
        self.asked = Some((self.line.clone(), answer));
        client.send_then(command::Complete { code: self.line.clone() }, move |reply| {
            if let Value::List(lines) = reply {
                // Nobody listens if Tab has been pressed again.
                let _ = sender
                    .send(lines.iter().filter_map(Value::as_str).map(str::to_owned).collect());
                context.request_repaint();
            }
        });
    }

    /// Types as much as all choices agree on, and lists them if there are several.
    fn take_choices(&mut self) {
        let answer = self
            .asked
            .as_ref()
            .filter(|(line, _)| *line == self.line)
            .and_then(|(_, it)| it.try_recv().ok());
        let Some([first, others @ ..]) = answer.as_deref() else { return };
        let is_shared = |end: &usize| {
            first.is_char_boundary(*end) && others.iter().all(|it| it.starts_with(&first[..*end]))
        };
        let start = self.line.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_').len();
        let words = others.iter().map(|line| line.get(start..).unwrap_or(line));
        self.choices = words
            .fold(first.get(start..).unwrap_or(first).to_owned(), |all, word| all + "  " + word);
        self.choices.retain(|_| !others.is_empty());
        self.line = first[..(0..=first.len()).rfind(is_shared).unwrap_or(0)].to_owned();
    }
}
