//! Finds which case, scene or body of now is which of a snapshot, whatever their order and names.

use std::collections::HashMap;

use super::drift::{Drift, Item};

/// Indices into the two lists.
pub(super) struct Pairing {
    /// In the order of the first list.
    pub(super) pairs: Vec<(usize, usize)>,
    pub(super) gone: Vec<usize>,
    pub(super) new: Vec<usize>,
}

/// Pairs up what has both its name and its behaviour, then its behaviour, then its name. If one
/// item is then left on each side, it is taken to be renamed and changed.
pub(super) fn pair(
    before: &[&str],
    after: &[&str],
    alike: impl Fn(usize, usize) -> bool,
) -> Pairing {
    let by_name: HashMap<&str, usize> = after.iter().copied().zip(0..).collect();
    let mut partners: Vec<Option<usize>> = vec![None; before.len()];
    let mut taken = vec![false; after.len()];
    let mut round = |find: &dyn Fn(usize, &[bool]) -> Option<usize>| {
        for (index, partner) in partners.iter_mut().enumerate().filter(|(_, it)| it.is_none()) {
            *partner = find(index, &taken);
            partner.iter().for_each(|&found| taken[found] = true);
        }
    };
    let namesake =
        |index: usize, taken: &[bool]| by_name.get(before[index]).copied().filter(|it| !taken[*it]);
    // An unchanged list pairs up in place, even where two items have one name.
    round(&|index, _| {
        (after.get(index) == before.get(index) && alike(index, index)).then_some(index)
    });
    round(&|index, taken| namesake(index, taken).filter(|&found| alike(index, found)));
    round(&|index, taken| (0..after.len()).find(|&found| !taken[found] && alike(index, found)));
    round(&namesake);

    let mut gone: Vec<usize> =
        (0..before.len()).filter(|&index| partners[index].is_none()).collect();
    let mut new: Vec<usize> = (0..after.len()).filter(|&index| !taken[index]).collect();
    if let (1, 1) = (gone.len(), new.len()) {
        partners[gone.remove(0)] = new.pop();
    }
    let pairs = partners.into_iter().enumerate().filter_map(|(index, it)| Some((index, it?)));
    Pairing { pairs: pairs.collect(), gone, new }
}

impl Pairing {
    /// What is gone and what is new, by the two lists' `names`.
    pub(super) fn leftovers(&self, item: Item, names: [&[&str]; 2]) -> Vec<Drift> {
        let named = |indices: &[usize], names: &[&str]| {
            (!indices.is_empty()).then(|| indices.iter().map(|&it| names[it].to_owned()).collect())
        };
        let gone = named(&self.gone, names[0]).map(|names| Drift::Gone(item.clone(), names));
        gone.into_iter()
            .chain(named(&self.new, names[1]).map(|names| Drift::New(item, names)))
            .collect()
    }
}
