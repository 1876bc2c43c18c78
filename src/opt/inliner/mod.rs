//! What the inliner carries from one rewrite of a method to the next: the calls that wait, and where its answers come
//! from and go to.
//!
//! A call that waits stays in the graph, and is asked about again in a later *round*. Only the general queue needs a
//! list, since its calls compete for what is left of the method's budget.

mod journal;
mod replay;
mod watch;

use xxhash_rust::xxh3::xxh3_64_with_seed;

pub use self::journal::{Answer, Journal, Question, Queue, Reason};
pub use self::replay::Replay;
pub use self::watch::{InliningOptions, InliningReport, Watch};
use super::heat::HOT;

/// The size that a method may reach by inlining that is not forced.
pub const BUDGET: u32 = 1500;
/// The part of it that goes to calls in the order of their coming.
const FIRST_COME: u32 = BUDGET / 2;
/// How often the general and virtual queues are drained, at most.
const MOST_LATE_ROUNDS: u32 = 4;

/// A call that wants room for its target.
#[derive(Clone, Copy)]
pub struct Claim {
    pub heat: f32,
    pub size: u32,
}

impl Claim {
    fn worth(self) -> f32 {
        self.heat / self.size as f32
    }
}

#[derive(Default)]
pub struct Inliner {
    general_queue: Vec<Claim>,
    /// The least worth that has been admitted from that queue.
    admitted: Option<f32>,
    late_rounds: u32,
    /// The state of the generator that stands in for heat, to provoke rare decisions.
    random: Option<u64>,
    /// Present if decisions are wanted afterwards, or are being replayed.
    pub journal: Option<Journal>,
}

impl Inliner {
    pub fn new(random: Option<u64>, journal: Option<Journal>) -> Inliner {
        Inliner { random, journal, ..Inliner::default() }
    }

    /// The heat to decide a call by.
    pub fn heat(&mut self, estimate: f32) -> f32 {
        const CHOICES: [f32; 8] = [0.0, 0.0, 1.0, 1.0, HOT / 4.0, HOT, 4.0 * HOT, 16.0 * HOT];
        let Some(state) = &mut self.random else { return estimate };
        *state = xxh3_64_with_seed(&[], *state);
        CHOICES[*state as usize % CHOICES.len()]
    }

    /// Whether the call may have its room now, in a method of this size.
    pub fn has_room(&self, claim: Claim, size: u32) -> bool {
        let is_admitted = self.admitted.is_some_and(|least| claim.worth() >= least);
        size + claim.size <= if is_admitted { BUDGET } else { FIRST_COME }
    }

    pub fn enqueue(&mut self, claim: Claim) {
        self.general_queue.push(claim);
    }

    /// Whether a settled graph may still need another round.
    pub fn may_go_on(&self) -> bool {
        !self.general_queue.is_empty() || self.journal.is_some()
    }

    /// Shares the room that the clean-up has left among the worthiest calls that wait. Answers whether to go on with
    /// another round, for them or because the graph is unsettled.
    pub fn begin_late_round(&mut self, size: u32, is_unsettled: bool) -> bool {
        let mut queue = std::mem::take(&mut self.general_queue);
        queue.sort_by(|first, second| second.worth().total_cmp(&first.worth()));
        let mut total = size;
        let fitting = queue.iter().take_while(|claim| {
            total += claim.size;
            total <= BUDGET
        });
        let least = fitting.last().map(|claim| claim.worth());
        self.admitted = least.or(self.admitted);

        let is_wanted = (is_unsettled || least.is_some()) && self.late_rounds < MOST_LATE_ROUNDS;
        let scripted = self.journal.as_ref().and_then(Journal::scripted_late_rounds);
        let goes_on = scripted.map_or(is_wanted, |rounds| self.late_rounds < rounds.min(MOST_LATE_ROUNDS));
        self.late_rounds += u32::from(goes_on);
        if let Some(journal) = &mut self.journal {
            journal.set_late_rounds(self.late_rounds);
        }
        goes_on
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worthiest_waiting_calls_get_the_room_that_is_left() {
        let [warm, hot, hottest] = [1.0, 50.0, 400.0].map(|heat| Claim { heat, size: 200 });
        let (mut inliner, size) = (Inliner::default(), BUDGET - 450);
        for claim in [warm, hottest, hot] {
            assert!(!inliner.has_room(claim, size));
            inliner.enqueue(claim);
        }
        assert!(inliner.begin_late_round(size, false));
        assert_eq!([warm, hot, hottest].map(|claim| inliner.has_room(claim, size)), [false, true, true]);

        inliner.enqueue(warm);
        assert!(!inliner.begin_late_round(size + 400, false));
    }
}
