use super::*;
use rekindle_model::edit::{Change, Edit};
use serde_bytes::ByteBuf;

impl Kept for u8 {
    fn bytes(&self) -> usize {
        1000
    }
}

fn segment(build: u8, frame: u64, size: usize) -> Segment<u8> {
    Segment::new(build, frame, ByteBuf::from(vec![0; size]).into())
}

fn play(ticks: u64, size: usize, budget: usize) -> History<u8> {
    let mut history = History::new(segment(1, 0, size), Duration::ZERO, budget);
    for frame in 1..=ticks {
        history.log_ticks(1, Vec::new());
        history.add(segment(1, frame, size), Duration::ZERO);
        history.shed(|_| 0);
        assert!(history.bytes() <= budget.max(size));
    }
    history
}

fn spans(history: &History<u8>) -> Vec<(u64, u64)> {
    history.segments().map(|segment| (segment.frame, segment.end)).collect()
}

fn edit() -> Operation {
    Operation::Edit(Edit { entity: "cube".into(), change: Change::Activate { active: true } })
}

#[test]
fn the_log_leads_from_each_kept_checkpoint_to_the_next() {
    let history = play(200, 10, 1 << 20);
    assert_eq!(spans(&history), [(0, 60), (60, 120), (120, 180), (180, 200), (200, 200)]);
    assert_eq!(history.next_keyframe(), 240);
}

#[test]
fn a_large_world_is_kept_less_often_so_that_ten_minutes_fit() {
    assert_eq!(spans(&play(36_000, 10_000, 1 << 20))[0], (0, 686));
}

#[test]
fn past_the_budget_the_oldest_goes_and_the_newest_never_does() {
    assert!(play(100_000, 1000, 100_000).first() > 0);
    assert_eq!(spans(&play(10, 1000, 10)), [(10, 10)]);
    assert_eq!(spans(&play(10, 1000, 0)), [(10, 10)]);
}

#[test]
fn a_tick_is_shown_with_the_build_that_played_it_unless_it_was_edited_under_a_later_one() {
    let mut history = play(10, 10, 1 << 20);
    let unreloaded = history.bytes();
    history.add(segment(2, 10, 10), Duration::ZERO);
    assert_eq!(history.bytes(), unreloaded + 1000, "the old build counts");
    assert_eq!(history.way_to(10).build, 1);
    history.log(Entry::new(0, edit()));
    history.log_ticks(5, Vec::new());
    assert_eq!([9, 10, 11].map(|frame| history.way_to(frame).build), [1, 2, 2]);
}

#[test]
fn an_edit_belongs_to_the_tick_before_it_and_input_to_the_tick_after() {
    let mut history = play(3, 10, 1 << 20);
    history.log(Entry::new(0, edit()));
    history.log(Entry::new(0, Operation::Input(Vec::new())));
    history.log_ticks(2, Vec::new());
    let later: Vec<&Operation> = history.log_after(3).map(|entry| &entry.operation).collect();
    assert_eq!(later, [&Operation::Input(Vec::new())]);
    history.forget_after(3);
    let kept: Vec<&Operation> =
        history.whole_log().unwrap().map(|entry| &entry.operation).collect();
    assert_eq!((history.end(), kept), (3, vec![&edit()]));
}
