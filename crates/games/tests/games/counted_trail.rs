//! The history that repetitions are counted in. It is private, so its source is included here.

type Trail<T> = rpds::ListSync<T>;

#[path = "../../src/kit/counted_trail.rs"]
mod source;

#[test]
fn it_counts_the_same_before_and_after_it_has_an_index() {
    let mut trail = source::CountedTrail::default();
    for number in 0..800 {
        trail.push(number % 100);
        assert_eq!((trail.count(&(number % 100)), trail.count(&100)), (number / 100 + 1, 0));
    }
    assert_eq!(trail.iter().count(), 800);
}
