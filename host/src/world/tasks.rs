//! Coroutines, as far as the host knows them: bytes to keep, and a time to hand them back.

use super::World;
use super::schedule::Target;
use crate::diagnostic::Level;
use crate::library::Failure;
use crate::view::TaskView;
use rekindle_abi::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const MAX_TASKS: usize = 1_000_000;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Tasks {
    all: BTreeMap<u64, Task>,
    last_id: u64,
    /// By the bits of the time that each is due at, which order as times do.
    #[serde(skip)]
    due: BTreeSet<(u64, u64)>,
    #[serde(skip)]
    listening: BTreeSet<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Task {
    entity: usize,
    /// The serial of its script.
    script: u64,
    routine: Arc<str>,
    arguments: Arc<[u8]>,
    journal: Arc<[u8]>,
    wait: Wait,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Wait {
    /// Never negative.
    until: f64,
    hears_messages: bool,
    /// Where it waits, or why it has halted.
    description: String,
    is_halted: bool,
}

impl Wait {
    pub(super) fn new(until: f64, hears_messages: bool, description: String) -> Self {
        Self {
            until: if until > 0.0 { until } else { 0.0 },
            hears_messages,
            description,
            is_halted: false,
        }
    }

    fn none() -> Self {
        Self::new(0.0, false, String::new())
    }
}

impl Tasks {
    /// Works out what is not in a checkpoint.
    pub(super) fn index(&mut self) {
        std::mem::take(&mut self.all).into_iter().for_each(|(id, task)| self.insert(id, task));
    }

    pub(super) fn exists(&self, id: u64) -> bool {
        self.all.contains_key(&id)
    }

    pub(super) fn remove(&mut self, id: u64) -> Option<Task> {
        let task = self.all.remove(&id)?;
        self.due.remove(&(task.wait.until.to_bits(), id));
        self.listening.remove(&id);
        Some(task)
    }

    /// Without a journal, it keeps the one that it has.
    pub(super) fn suspend(&mut self, id: u64, journal: Option<&[u8]>, wait: Wait) {
        if let Some(task) = self.remove(id) {
            self.insert(
                id,
                Task { journal: journal.map_or(task.journal, Arc::from), wait, ..task },
            );
        }
    }

    fn insert(&mut self, id: u64, task: Task) {
        self.due.insert((task.wait.until.to_bits(), id));
        self.listening.extend(task.wait.hears_messages.then_some(id));
        self.all.insert(id, task);
    }
}

impl World {
    pub(super) fn start_task(
        &mut self,
        entity: usize,
        script: usize,
        routine: &str,
        arguments: &[u8],
    ) -> Result<u64, Failure> {
        let (tasks, script) = (&mut self.state.tasks, &mut self.state.scripts[entity][script]);
        if tasks.all.len() == MAX_TASKS {
            return Err(Failure::runaway(format!(
                "over {MAX_TASKS} coroutines are running, the last of them `{routine}`"
            )));
        }
        tasks.last_id += 1;
        script.tasks.push(tasks.last_id);
        let (routine, arguments, journal) = (routine.into(), arguments.into(), Arc::default());
        tasks.insert(
            tasks.last_id,
            Task { entity, script: script.serial, routine, arguments, journal, wait: Wait::none() },
        );
        Ok(tasks.last_id)
    }

    pub(super) fn end_task(&mut self, id: u64) {
        let Some(task) = self.state.tasks.remove(id) else { return };
        for script in
            self.state.scripts[task.entity].iter_mut().filter(|it| it.serial == task.script)
        {
            if let Ok(index) = script.tasks.binary_search(&id) {
                script.tasks.remove(index);
            }
        }
    }

    pub(super) fn halt_task(&mut self, id: u64, reason: &str) {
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
    pub(super) fn steer_task(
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
            self.end_task(id)
        }
        Ok(())
    }

    pub(super) fn resume_tasks(&mut self) -> Result<(), Failure> {
        let (Tasks { all, due, listening, .. }, mail) = (&self.state.tasks, &self.state.mail);
        let due = due.range(..=(self.state.clock.time.to_bits(), u64::MAX)).map(|(_, id)| *id);
        let has_news = |id: &u64| mail.has_arrivals_for(self.state.entities.handle(all[id].entity));
        let woken = listening.iter().copied().take_while(|_| mail.has_arrivals()).filter(has_news);
        let tasks = self.in_turn(due.chain(woken), true);
        self.run_tasks(RK_HOOK_RESUME_TASK, tasks)
    }

    pub(super) fn place_tasks(&mut self) -> Result<(), Failure> {
        let tasks = self.in_turn(self.state.tasks.all.keys().copied(), false);
        self.run_tasks(RK_HOOK_PLACE_TASK, tasks)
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
    fn run_tasks(&mut self, hook: RkHook, tasks: Vec<(Target, u64)>) -> Result<(), Failure> {
        for (target, id) in tasks {
            let Some(task) = self.state.tasks.all.get(&id) else { continue };
            let held =
                (Arc::clone(&task.routine), Arc::clone(&task.arguments), Arc::clone(&task.journal));
            let event = RkTask {
                id,
                routine: RkStr::text(&held.0),
                arguments: RkBytes::new(&held.1),
                journal: RkBytes::new(&held.2),
            };
            self.run(target.behaviour, (hook, 0), &[target.instance], &[event])?;
        }
        Ok(())
    }

    pub(super) fn task_view(&self, id: u64) -> Option<TaskView> {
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
