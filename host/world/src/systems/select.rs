//! Picks the scripts to run a hook on, in their order.

use crate::game::Game;
use crate::game::schedule::Target;
use crate::state::entities::GLOBAL_SLOT;
use crate::state::script::Script;

impl Game {
    /// The scripts of `entities` that `is_wanted` picks, given whether the entity is active.
    pub(crate) fn select(
        &mut self,
        entities: impl IntoIterator<Item = usize>,
        mut is_wanted: impl FnMut(&mut Script, bool) -> bool,
    ) -> Vec<Target> {
        let mut targets = Vec::new();
        for entity in entities.into_iter().filter(|&entity| entity != GLOBAL_SLOT) {
            let (handle, node) =
                (self.state.entities.handle(entity), &self.state.entities.nodes[entity]);
            for script in &mut self.state.scripts[entity] {
                let target = self.schedule.target(handle, script);
                targets.extend(target.filter(|_| is_wanted(script, node.is_active)));
            }
        }
        targets.sort_unstable_by_key(|target| target.turn);
        targets
    }
}
