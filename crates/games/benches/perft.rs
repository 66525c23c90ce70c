//! Move generation speed, in leaves a second: `cargo bench -p qipan-games --bench perft`.

use std::error::Error;

use criterion::{Criterion, SamplingMode, Throughput};
use qipan_games::{FastChance, registry};

struct Tree {
    game: &'static str,
    options: &'static [(&'static str, &'static str)],
    depth: u32,
    /// From other engines, so that a wrong generator cannot look fast.
    leaves: u64,
}

const TREES: [Tree; 3] = [
    Tree { game: "xiangqi", options: &[("rules", "standard")], depth: 4, leaves: 3_290_240 },
    Tree { game: "chess", options: &[], depth: 5, leaves: 4_865_609 },
    Tree { game: "shogi", options: &[], depth: 5, leaves: 19_861_490 },
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("perft");
    group.sampling_mode(SamplingMode::Flat);
    for tree in TREES {
        let game = registry::find(tree.game)?;
        let chance = &mut FastChance::new(0);
        let start = game.start(&game.options(tree.options.iter().copied())?, None, chance)?;
        group.throughput(Throughput::Elements(tree.leaves));
        group.bench_function(tree.game, |bencher| {
            bencher.iter(|| assert_eq!(start.perft(tree.depth, chance), tree.leaves))
        });
    }
    group.finish();
    criterion.final_summary();
    Ok(())
}
