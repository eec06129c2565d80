//! Asks the processor for memory ahead of a loop that will need it.
//!
//! Thousands of ships do not fit in its cache, and it does not foresee strides as long as a ship.

/// How many items ahead to ask for: about what a loop does while one arrives.
const LEAD: usize = 3;
/// In bytes.
const CACHE_LINE: usize = 64;

#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    let start = std::ptr::from_ref(item).cast::<u8>();
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_add(offset));
    }
    // It need not start where a line does.
    branches::prefetch_read_data::<u8, 0>(start.wrapping_add(size_of::<T>() - 1));
}

/// Asks for the item that a walk through `items`, now at `index`, will soon come to.
#[inline(always)]
pub(crate) fn prefetch_after<T>(items: &[T], index: usize) {
    items.get(index + LEAD).inspect(|item| prefetch(*item));
}

/// `items.iter_mut()`, which asks for the items to come.
#[inline(always)]
pub(crate) fn read_ahead<T>(items: &mut [T]) -> impl Iterator<Item = &mut T> {
    read_ahead_with(items, |_| {})
}

/// The same, and `prefetch_owned` asks for what the next item points to.
#[inline(always)]
pub(crate) fn read_ahead_with<T>(
    items: &mut [T],
    prefetch_owned: impl Fn(&T),
) -> impl Iterator<Item = &mut T> {
    let mut items = items.iter_mut();
    std::iter::from_fn(move || {
        prefetch_after(items.as_slice(), 0);
        items.as_slice().get(1).inspect(|next| prefetch_owned(next));
        items.next()
    })
}
