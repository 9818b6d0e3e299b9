//! Starts, resumes and ends coroutines.

use crate::boundary::hooks::TaskHook;
use crate::failure::Failure;
use crate::game::Game;
use crate::game::schedule::Target;
use crate::state::State;
use crate::state::mail::To;
use crate::state::tasks::{Task, Wait};
use rekindle_model::diagnostic::Level;
use rekindle_model::view::TaskView;
use std::collections::BTreeSet;
use std::sync::Arc;

const MAX_TASKS: usize = 1_000_000;

impl Game {
    pub(crate) fn start_task(
        &mut self,
        entity: usize,
        script: usize,
        routine: &str,
        arguments: &[u8],
    ) -> Result<u64, Failure> {
        let (tasks, script) = (&mut self.state.tasks, &self.state.scripts[entity][script]);
        if tasks.all.len() == MAX_TASKS {
            return Err(Failure::Runaway(format!(
                "over {MAX_TASKS} coroutines are running, the last of them `{routine}`"
            )));
        }
        tasks.last_id += 1;

        let (routine, arguments, journal) = (routine.into(), arguments.into(), Arc::default());
        tasks.insert(
            tasks.last_id,
            Task { entity, script: script.serial, routine, arguments, journal, wait: Wait::none() },
        );
        Ok(tasks.last_id)
    }

    pub(crate) fn halt_task(&mut self, id: u64, reason: &str) {
        let Some(task) = self.state.tasks.all.get(&id) else { return };
        if !task.wait.is_halted || task.wait.description != reason {
            let message = format!(
                "the coroutine `{}` has stopped, because {reason}. Mend the code, or restart it in the inspector",
                task.routine
            );
            self.log(Level::Warning, Some(task.entity), message);
        }
        let wait = Wait { is_halted: true, ..Wait::new(f64::INFINITY, false, reason.to_owned()) };
        self.state.tasks.suspend(id, None, wait);
    }

    /// Restarts or cancels a task of `entity`.
    pub(crate) fn steer_task(
        &mut self,
        entity: usize,
        id: u64,
        restarts: bool,
    ) -> Result<(), String> {
        if self.state.tasks.all.get(&id).is_none_or(|task| task.entity != entity) {
            return Err(format!("{} has no coroutine {id}", self.state.entities.nodes[entity].id));
        }
        if restarts {
            self.state.tasks.suspend(id, Some(&[]), Wait::none())
        } else {
            self.state.tasks.remove(id)
        }
        Ok(())
    }

    pub(crate) fn resume_tasks(&mut self) -> Result<(), Failure> {
        let due = self.state.tasks.due.range(..=(self.state.clock.time.to_bits(), u64::MAX));
        let tasks = self.in_turn(due.map(|(_, id)| *id).chain(self.tasks_with_news()), true);
        self.run_tasks(TaskHook::Resume, tasks)
    }

    /// Those that wait for one of this tick's messages.
    fn tasks_with_news(&self) -> impl Iterator<Item = u64> {
        let State { tasks, mail, entities, .. } = &self.state;
        let mut wanted = BTreeSet::new();
        for message in mail.arrived.messages.iter().take_while(|_| !tasks.listening.is_empty()) {
            let entity = match message.to {
                To::Entity(entity) if let Some(slot) = entities.slot(entity) => Some(slot),
                To::Channel(None) => None,
                _ => continue,
            };
            let keys = [(None, entity), (Some(message.topic), entity)].into_iter();
            wanted.extend(
                keys.filter(|&(topic, entity)| tasks.listeners(topic, entity).next().is_some()),
            );
        }
        wanted.into_iter().flat_map(|(topic, entity)| tasks.listeners(topic, entity))
    }

    pub(crate) fn place_tasks(&mut self) -> Result<(), Failure> {
        let tasks = self.in_turn(self.state.tasks.all.keys().copied(), false);
        self.run_tasks(TaskHook::Place, tasks)
    }

    fn in_turn(&self, ids: impl Iterator<Item = u64>, must_be_running: bool) -> Vec<(Target, u64)> {
        let with_target = |id: u64| {
            let task = &self.state.tasks.all[&id];
            let script =
                self.state.scripts[task.entity].iter().find(|it| it.serial == task.script)?;
            let target = self.schedule.target(self.state.entities.handle(task.entity), script)?;
            (script.is_running || !must_be_running).then_some((target, id))
        };
        let mut tasks: Vec<(Target, u64)> = ids.filter_map(with_target).collect();
        tasks.sort_unstable_by_key(|(target, id)| (target.turn, *id));
        tasks.dedup_by_key(|(_, id)| *id);
        tasks
    }

    /// One call each, because a task may cancel the next.
    fn run_tasks(&mut self, hook: TaskHook, tasks: Vec<(Target, u64)>) -> Result<(), Failure> {
        tasks.into_iter().try_for_each(|(target, id)| self.run_task(hook, target, id))
    }

    pub(crate) fn task_view(&self, id: u64) -> Option<TaskView> {
        let Task { routine, wait, .. } = self.state.tasks.all.get(&id)?;
        let remaining = wait.until - self.state.clock.time;
        Some(TaskView {
            id,
            routine: routine.to_string(),
            state: if wait.description.is_empty() {
                "about to run".into()
            } else {
                wait.description.clone()
            },
            remaining: (remaining > 0.0 && remaining.is_finite()).then_some(remaining),
            is_halted: wait.is_halted,
        })
    }
}
