//! Which bodies are built or move otherwise.

use crate::snapshot::drift::{Drift, Item, MotionDrift, Part};
use crate::snapshot::marks::{Motion, window_end};
use crate::snapshot::pairing::pair;
use crate::snapshot::scene::{HeldBody, HeldScene};

/// Metres, and a further share of the value. An `end` is rounded to the centimetre.
const END_TOLERANCE: f64 = 0.025;
const RELATIVE_TOLERANCE: f64 = 1e-4;

/// `cases` has the old and the new name of each case that both snapshots have.
pub(super) fn drifts(
    before: &[HeldScene],
    after: &[HeldScene],
    cases: &[[&String; 2]],
    setups: &[&str],
) -> Vec<Drift> {
    let names =
        [before, after].map(|all| all.iter().map(|it| it.name.as_str()).collect::<Vec<_>>());
    let of =
        |old: usize, new: usize| Scenes::new([&before[old], &after[new]], cases, setups).drifts();
    let pairing = pair(&names[0], &names[1], |old, new| {
        before[old].bodies.len() == after[new].bodies.len() && of(old, new).is_empty()
    });
    let mut drifts = pairing.leftovers(Item::Scene, [&names[0], &names[1]]);
    drifts.extend(pairing.pairs.iter().flat_map(|&(old, new)| of(old, new)));
    drifts
}

/// One scene in both snapshots.
struct Scenes<'a> {
    both: [&'a HeldScene; 2],
    setups: &'a [&'a str],
    /// For each run that both hold, its index into the old and into the new `motion` of a body.
    runs: Vec<[usize; 2]>,
}

/// Where a body first moves otherwise. The earliest is the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Miss {
    window: usize,
    part: Part,
    /// An index into the new `motion`.
    run: usize,
}

impl<'a> Scenes<'a> {
    fn new(both: [&'a HeldScene; 2], cases: &[[&String; 2]], setups: &'a [&'a str]) -> Self {
        let mut runs = Vec::new();
        for names in cases {
            let held = [0, 1].map(|side| both[side].cases.iter().position(|it| it == names[side]));
            if let [Some(old), Some(new)] = held {
                runs.extend(
                    (0..setups.len()).map(|it| [old, new].map(|case| case * setups.len() + it)),
                );
            }
        }
        Self { both, setups, runs }
    }

    fn drifts(&self) -> Vec<Drift> {
        let [old, new] = self.both.map(|scene| &scene.bodies);
        let scene = || self.both[1].name.clone();
        let names = [old, new].map(|all| all.iter().map(|it| it.name.as_str()).collect::<Vec<_>>());
        let pairing = pair(&names[0], &names[1], |a, b| {
            old[a].build == new[b].build && self.first_miss(&old[a], &new[b]).is_none()
        });
        let pairs = || pairing.pairs.iter().map(|&(a, b)| (&old[a], &new[b]));
        let mut drifts = pairing.leftovers(Item::Body(scene()), [&names[0], &names[1]]);
        let rebuilt = pairs().filter(|(old, new)| old.build != new.build);
        let bodies: Vec<String> = rebuilt.map(|(_, new)| new.name.clone()).collect();
        if !bodies.is_empty() {
            drifts.push(Drift::Rebuilt { scene: scene(), bodies });
        }
        drifts.extend(self.fixed_drifts());
        let mut moved: Vec<_> =
            pairs().filter_map(|(old, new)| Some((self.first_miss(old, new)?, old, new))).collect();
        moved.sort_by_key(|(miss, ..)| *miss);
        if let [(Miss { window, part, run }, old, new), others @ ..] = &moved[..] {
            drifts.push(Drift::Motion(MotionDrift {
                scene: scene(),
                case: self.both[1].cases[run / self.setups.len()].clone(),
                setup: self.setups[run % self.setups.len()].into(),
                body: new.name.clone(),
                part: *part,
                window: (*part != Part::End && *window > 0)
                    .then(|| [window - 1, *window].map(window_end)),
                ends: self.other_ends(old, new).filter(|_| *run == 0),
                others: others.iter().map(|(.., new)| new.name.clone()).collect(),
            }));
        }
        drifts
    }

    /// A new fixed body is no change, unless it has a material or a moving body meets it.
    fn fixed_drifts(&self) -> Vec<Drift> {
        let [old, new] = self.both.map(|scene| &scene.fixed_bodies);
        let scene = || self.both[1].name.clone();
        let names = [old, new].map(|all| all.iter().map(|it| it.name.as_str()).collect::<Vec<_>>());
        let pairing = pair(&names[0], &names[1], |a, b| old[a].is_like(&new[b]));

        let mut drifts = pairing.leftovers(Item::Body(scene()), [&names[0], &names[1]]);
        drifts.retain(|drift| !matches!(drift, Drift::New(..)));
        let changed = pairing.pairs.iter().filter(|&&(a, b)| !old[a].is_like(&new[b]));
        let bodies: Vec<String> = changed.map(|&(_, b)| new[b].name.clone()).collect();
        if !bodies.is_empty() {
            drifts.push(Drift::FixedBodies { scene: scene(), bodies });
        }
        if drifts.is_empty() && self.both[0].fixed != self.both[1].fixed {
            drifts.push(Drift::FixedMaterials { scene: scene() });
        }
        drifts
    }

    fn first_miss(&self, old: &HeldBody, new: &HeldBody) -> Option<Miss> {
        let misses = self.runs.iter().filter_map(|&[before, run]| {
            let (window, part) = first_miss(old.motion.get(before)?, new.motion.get(run)?)?;
            Some(Miss { window, part, run })
        });
        let at_the_end = Miss { window: usize::MAX, part: Part::End, run: 0 };
        misses.min().or_else(|| self.other_ends(old, new).map(|_| at_the_end))
    }

    fn other_ends(&self, old: &HeldBody, new: &HeldBody) -> Option<[[f64; 3]; 2]> {
        let ends = [old.end?, new.end?];
        let is_off =
            |(a, b): (&f64, &f64)| (a - b).abs() > END_TOLERANCE + a.abs() * RELATIVE_TOLERANCE;
        (self.runs.contains(&[0, 0]) && ends[0].iter().zip(&ends[1]).any(is_off)).then_some(ends)
    }
}

/// The first window in which `now` leaves the `stored` marks.
///
/// A contact that starts a step sooner or later may hang on the last bit, so it is enough that one
/// of the runs from slightly moved starts keeps to the marks.
fn first_miss(stored: &Motion, now: &Motion) -> Option<(usize, Part)> {
    let earlier = |path: Option<usize>, turn: Option<usize>| {
        path.map(|it| (it, Part::Path)).into_iter().chain(turn.map(|it| (it, Part::Turn))).min()
    };
    if now.signals.is_empty() {
        return earlier(
            stored.path.first_miss_of_marks(&now.path),
            stored.turn.first_miss_of_marks(&now.turn),
        );
    }
    let mut misses = now
        .signals
        .iter()
        .map(|run| earlier(stored.path.first_miss(&run.path), stored.turn.first_miss(&run.turn)));
    let first = misses.next()??;
    misses.all(|miss| miss.is_some()).then_some(first)
}
