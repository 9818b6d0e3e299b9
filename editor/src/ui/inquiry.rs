//! A question to the history, and its answer, in a band above the panels.

use super::action::Action;
use super::shell::Shell;
use super::{theme, widgets};
use egui::{Label, RichText, Ui};
use lucide_icons::Icon;
use rekindle_player::client::{Asked, Client};
use rekindle_session::{Cause, Explanation, Pin, command};

pub(super) enum Inquiry {
    /// With the tick that it was asked at.
    Why(Asked<Explanation>, u64),
    /// With its condition.
    When(Asked<Option<u64>>, String),
    /// With the tick to go back to.
    Explained(Box<Explanation>, u64),
    /// A condition, and the tick at which it holds.
    Found(String, u64),
    Unanswered(String),
}

impl Inquiry {
    pub(super) fn why(
        client: &Client,
        Pin { entity, component, path }: Pin,
        asked_at: u64,
    ) -> Self {
        Self::Why(client.ask(command::Why { entity, component, field: path }), asked_at)
    }

    pub(super) fn when(client: &Client, code: String, from: u64) -> Self {
        Self::When(client.ask(command::When { code: code.clone(), from }), code)
    }

    /// Returns what takes its place.
    pub(super) fn show(self, ui: &mut Ui, shell: &mut Shell<'_>) -> Option<Self> {
        let mut inquiry = Some(self.follow_answer(shell)).filter(|_| shell.is_in_play())?;
        let mut is_closed = false;
        theme::band(theme::ACCENT_DIM).inner_margin(egui::vec2(theme::GAP, theme::GAP / 2.0)).show(
            ui,
            |ui| {
                let (text, is_searching) =
                    (inquiry.text(), matches!(inquiry, Self::Why(..) | Self::When(..)));
                widgets::row(ui, |ui| {
                    widgets::icon(
                        ui,
                        if is_searching { Icon::Loader } else { Icon::History },
                        theme::ACCENT,
                    );
                    widgets::at_right(ui, |ui| {
                        is_closed = ui
                            .button(if is_searching { "Cancel the search" } else { "Close" })
                            .clicked();
                        if is_closed && is_searching {
                            shell.client.send(command::CancelSearch);
                        }
                        inquiry
                            .offer_next_steps(ui, shell)
                            .into_iter()
                            .for_each(|next| inquiry = next);
                        widgets::at_left(ui, |ui| {
                            ui.add(Label::new(widgets::strong(text)).truncate())
                        });
                    });
                });
                if let Self::Explained(explanation, _) = &inquiry
                    && let Some(warning) = &explanation.warning
                {
                    ui.add(
                        Label::new(
                            RichText::new(format!("This may be wrong: {warning}"))
                                .color(theme::WARNING),
                        )
                        .wrap(),
                    );
                }
            },
        );
        Some(inquiry).filter(|_| !is_closed)
    }

    /// Goes to what a search has found, once it has.
    fn follow_answer(self, shell: &mut Shell<'_>) -> Self {
        match &self {
            Self::Why(asked, from) => match asked.get().cloned() {
                Some(Ok(explanation)) => {
                    if explanation.cause != Cause::None && explanation.frame != shell.status.frame {
                        shell.client.send(command::Seek { frame: explanation.frame });
                    }
                    explanation
                        .hook
                        .iter()
                        .for_each(|hook| shell.selection.set(vec![hook.entity.clone()]));
                    shell.actions.extend(
                        explanation
                            .source
                            .clone()
                            .map(|(file, line)| Action::OpenSource(file, line)),
                    );
                    Self::Explained(explanation.into(), *from)
                }
                Some(Err(reason)) => Self::Unanswered(reason),
                None => self,
            },
            Self::When(asked, code) => match asked.get().cloned() {
                Some(Ok(Some(frame))) => {
                    shell.client.send(command::Seek { frame });
                    Self::Found(code.clone(), frame)
                }
                Some(Ok(None)) => Self::Unanswered(format!("No tick has {code}")),
                Some(Err(reason)) => Self::Unanswered(reason),
                None => self,
            },
            _ => self,
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Why(..) | Self::When(..) => "Searching the history…".to_owned(),
            Self::Explained(explanation, _) => explanation.to_string(),
            Self::Found(code, frame) => format!("Tick {frame} has {code}"),
            Self::Unanswered(reason) => reason.clone(),
        }
    }

    /// From right to left. Returns the inquiry that one of them begins.
    fn offer_next_steps(&self, ui: &mut Ui, shell: &mut Shell<'_>) -> Option<Self> {
        let client = shell.client;
        if let Self::Found(code, frame) = self {
            return ui
                .button("Find the next")
                .clicked()
                .then(|| Self::when(client, code.clone(), frame + 1));
        }
        let Self::Explained(explanation, asked_at) = self else { return None };
        let Explanation { of, frame, before, cause, hook, source, earlier: same_tick, .. } =
            &**explanation;
        if *asked_at != shell.status.frame
            && ui.button(format!("Back to tick {asked_at}")).clicked()
        {
            client.send(command::Seek { frame: *asked_at });
            shell.selection.set(vec![of.entity.clone()]);
        }
        if let Some((file, line)) =
            source.clone().filter(|_| ui.button("Open the source").clicked())
        {
            shell.actions.push(Action::OpenSource(file, line));
        }
        let earlier = frame.checked_sub(1).filter(|it| *it >= shell.status.span.first);
        // A message arrives in the tick after it is sent.
        let sender = hook.as_ref().and_then(|it| it.sender.clone()).zip(earlier);
        if let Some((sender, frame)) = sender.filter(|_| ui.button("Go to the sender").clicked()) {
            client.send(command::Seek { frame });
            shell.selection.set(vec![sender]);
        }
        let has_past =
            !same_tick.is_empty() || before.is_some() && earlier.is_some() && *cause != Cause::None;
        (has_past && ui.button("And before that?").clicked()).then_some(())?;
        if let Some((next, rest)) = same_tick.split_first() {
            let next = Explanation { earlier: rest.to_vec(), ..next.clone() };
            return Some(Self::Why(Asked::new(Ok(next).into()), *asked_at));
        }
        client.send(command::Seek { frame: earlier? });
        Some(Self::why(client, of.clone(), *asked_at))
    }
}
