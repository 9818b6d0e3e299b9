//! Plays what a game asks for. Files are read and the device is opened on a thread of its own,
//! where there are threads, so neither the session nor a window waits for them.

#[cfg(target_os = "linux")]
mod alsa;
mod clips;
mod mixer;
mod player;
#[cfg(not(target_os = "linux"))]
mod system;

pub use clips::read_sound;
pub use player::Ambience;

use player::{Order, Player};
use rekindle_model::diagnostic::Level;
use rekindle_model::presentation::Cue;
use std::path::PathBuf;
use web_time::Instant;

/// Dropping it ends every sound.
pub struct Speaker {
    #[cfg(target_family = "wasm")]
    player: Player,
    #[cfg(not(target_family = "wasm"))]
    player: std::sync::mpsc::Sender<Order>,
    ambience: Ambience,
}

impl Speaker {
    pub fn new(project: PathBuf, say: impl Fn(Level, String) + Send + 'static) -> Self {
        let player = cfg_select! {
            target_family = "wasm" => Player::new(project, say),
            _ => {{
                let (orders, inbox) = std::sync::mpsc::channel();
                std::thread::spawn(move || {
                    let mut player = Player::new(project, say);
                    loop {
                        let order = inbox.recv_timeout(player::RETRY);
                        player.check_device();
                        match order {
                            Ok(order) => player.obey(order),
                            Err(std::sync::mpsc::RecvTimeoutError::Timeout) => {}
                            Err(std::sync::mpsc::RecvTimeoutError::Disconnected) => return,
                        }
                    }
                });
                orders
            }}
        };
        Self { player, ambience: Ambience::default() }
    }

    pub fn play(&mut self, cue: Cue) {
        self.order(Order::Play(cue, Instant::now()));
    }

    pub fn follow(&mut self, change: impl FnOnce(&mut Ambience)) {
        let before = self.ambience.clone();
        change(&mut self.ambience);
        if before != self.ambience {
            self.order(Order::Follow(self.ambience.clone()));
        }
    }

    fn order(&mut self, order: Order) {
        cfg_select! {
            target_family = "wasm" => {{
                self.player.check_device();
                self.player.obey(order);
            }}
            // Without its thread, the game goes on in silence.
            _ => drop(self.player.send(order)),
        }
    }
}
