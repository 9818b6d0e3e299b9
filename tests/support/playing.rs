//! Plays a paused game as a player would: by its controls, and by what it shows.

use super::Server;
use serde_json::{Value as Json, json};

impl Server {
    #[track_caller]
    pub fn input(&mut self, control: &str, value: impl Into<Json>) {
        self.call("input", json!({"control": control, "value": value.into()}));
    }

    /// Clicks the middle of a HUD button, in a picture of the default size.
    #[track_caller]
    pub fn click_hud(&mut self, label: &str) {
        let hud = self.hud();
        let button = hud.iter().find(|item| item["kind"]["button"]["label"] == label);
        let button = button.unwrap_or_else(|| panic!("no button says {label:?} in {hud:#?}"));
        let share = |axis: usize, screen: f64| {
            let [anchor, offset, size] =
                ["anchor", "offset", "size"].map(|key| button[key][axis].as_f64().unwrap());
            anchor + (offset + (0.5 - anchor) * size) / screen
        };
        self.input("Pointer", [share(0, 1280.0), share(1, 720.0)]);
        self.tap("MouseLeft");
        self.step(1);
    }

    /// Whether a text or a button of the HUD says exactly this.
    pub fn shows(&mut self, text: &str) -> bool {
        let says = |it: &Json| it["kind"]["text"] == text || it["kind"]["button"]["label"] == text;
        self.hud().iter().any(says)
    }

    /// Steps in strides until something is so, for at most a minute of game time.
    #[track_caller]
    pub fn step_until(&mut self, stride: u64, mut is_so: impl FnMut(&mut Self) -> bool) {
        for _ in 0..3600 / stride {
            if is_so(self) {
                return;
            }
            self.step(stride);
        }
        panic!("it never came about, with {:#?} after {:#?}", self.hud(), self.unread);
    }

    #[track_caller]
    pub fn position_of(&mut self, entity: &str) -> [f64; 3] {
        serde_json::from_value(self.get_of(entity, "Transform", "position")).unwrap()
    }

    /// The entities of this name, oldest first.
    pub fn named(&mut self, name: &str) -> Vec<Json> {
        let mut entities: Vec<Json> =
            serde_json::from_value(self.ask("entities")["entities"].take()).unwrap();
        entities.retain(|entity| entity["name"] == name);
        entities
    }

    /// The warnings, errors and faults that no test has asked for.
    pub fn complaints(&mut self) -> Vec<Json> {
        let mut lines = self.drain("log");
        lines.retain(|line| line["level"] == "warning" || line["level"] == "error");
        lines.into_iter().chain(self.drain("fault")).collect()
    }

    fn hud(&mut self) -> Vec<Json> {
        serde_json::from_value(self.ask("overlay")["hud"].take()).unwrap()
    }
}
