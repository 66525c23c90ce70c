//! Seeded games in which everything happens, for this crate's tests and the platform's.

use qipan_games::{Chance, FastChance, Game, Millis, Seat, Seed, TimeControl, registry};
use qipan_table::{
    Answer, Charter, Command, Decision, Enforcement, Entry, GameId, Grounds, Intent, OfferKind, Outage, PlayerId,
    Receipt, RequestId, RulingRequest, Step, Table, Terms, Timestamp, Uptime, Uuid,
};
use qipan_wire::pb;

use crate::assemble;

type Failure = Box<dyn std::error::Error>;

/// In March 2024.
const START: Timestamp = Timestamp(1_709_285_400_000);

pub fn player(number: usize) -> PlayerId {
    PlayerId(Uuid::from_u128(0x5eed_0000_0000_4000_8000_0000_0000_0000 + number as u128))
}

/// Random play for up to `commands` commands, with offers, takebacks, outages, lag, absences, flags and rulings. Seat
/// `n` is [`player`] `n`.
pub fn random_steps(game: &'static Game, seed: u64, commands: u32) -> Result<Vec<Step>, Failure> {
    let chance: &mut dyn Chance = &mut FastChance::new(seed);
    let mut terms = Terms::new(game, game.default_options());
    if terms.clock == TimeControl::NONE || chance.below(2) == 0 {
        terms.clock = TimeControl { increment: Some(Millis(1500)), ..TimeControl::total(Millis::minutes(3)) };
    }
    let players = (0..game.layout(&terms.options)?.seats()).map(player).collect();
    let mut steps = vec![Table::create(Charter::new(terms, players), Seed::from_number(seed), START)?];
    let (mut now, mut outages) = (START, Vec::new());
    for number in 0.. {
        let table = &steps.last().ok_or("no step")?.table;
        if table.outcome().is_some() {
            break;
        }
        let (from, is_late) = (now, number >= commands);
        now = now + Millis(if is_late { 40_000 } else { chance.below(3000).into() });
        if chance.below(12) == 0 && from < now {
            outages.push(Outage { from, to: now });
        }
        let uptime = Uptime::new(outages.clone(), now);
        let away = table.playing().iter().filter(|_| chance.below(20) == 0).collect();
        let step = match table.enforce(now, &uptime, table.playing().minus(away))? {
            Enforcement::Append(step) if table.summary().deadline <= Some(now) || chance.below(2) == 0 => Some(*step),
            _ if is_late && chance.below(3) > 0 => None,
            _ => {
                appended(table.decide(&command(table, chance, number, is_late)?, now, &uptime, || GameId(Uuid::max()))?)
            }
        };
        steps.extend(step);
    }
    while chance.below(4) == 0 {
        let table = &steps.last().ok_or("no step")?.table;
        let ranks = table.teams()?.iter().map(|team| 1 + u32::from(*team == 0)).collect();
        let (grounds, ranks) = (Grounds::parse("outside help")?, Some(ranks).filter(|_| chance.below(2) == 0));
        let correction = RulingRequest { operator: player(99), request: None, grounds, ranks };
        now = now + Millis(1000);
        steps.extend(appended(table.correct(&correction, now, &Uptime::new(Vec::new(), now))?));
    }
    Ok(steps)
}

/// The game of [`random_steps`], with names.
pub fn random_game(game: &'static Game, seed: u64, commands: u32) -> Result<pb::ArchivedGame, Failure> {
    let steps = random_steps(game, seed, commands)?;
    let log: Vec<Entry> = steps.iter().map(|step| step.entry.clone()).collect();
    let mut game = assemble(GameId(Uuid::from_u128(seed.into())), &log, &steps.last().ok_or("no step")?.table)?;
    for (number, seat) in game.summary.iter_mut().flat_map(|summary| &mut summary.seats).enumerate() {
        seat.name = format!("棋手 \"{number}\"");
    }
    Ok(game)
}

/// Xiangqi on one device: `moves` moves, then a move made and taken back `takebacks` times or until that is refused,
/// then moves up to the last ply. Every request has an id of the greatest length.
pub fn long_game(moves: u32, takebacks: u32) -> Result<pb::ArchivedGame, Failure> {
    const CYCLE: [&str; 4] = ["a0a1", "a9a8", "a1a0", "a8a9"];
    let game = registry::find("xiangqi")?;
    let options = game.options([("rules", "standard"), ("auto-end", "false")])?;
    let terms = Terms { clock: TimeControl::NONE, ..Terms::new(game, options) };
    let Step { entry, mut table } = Table::create(Charter::new(terms, vec![player(0); 2]), Seed([1; 32]), START)?;
    let (mut log, mut left, mut may_take_back) = (vec![entry], takebacks, false);
    while table.outcome().is_none() {
        let intent = if may_take_back {
            Intent::Offer(OfferKind::Takeback)
        } else {
            let turn = table.turns(table.audience(player(0), None)?).next().ok_or("no turn")?.token;
            Intent::Act { action: CYCLE[table.plies() as usize % CYCLE.len()].to_owned(), turn, lag: Millis::ZERO }
        };
        let command = Command { player: player(0), seat: None, request: None, intent };
        let now = table.head().at + Millis(1000);
        match appended(table.decide(&command, now, &Uptime::new(Vec::new(), now), || GameId(Uuid::max()))?) {
            Some(step) => {
                // Added here, which spares the table a search of all earlier requests.
                let request = RequestId::parse(&format!("{:0>1$}", log.len(), RequestId::MAX_BYTES))?;
                let receipt = request.map(|request| Receipt { seat: Seat::SECOND, request, digest: u32::MAX });
                log.push(Entry { receipt, ..step.entry });
                table = step.table;
                left -= u32::from(may_take_back);
            }
            None if may_take_back => left = 0,
            None => return Err("a move was refused".into()),
        }
        may_take_back = !may_take_back && left > 0 && table.plies() > moves;
    }
    Ok(assemble(GameId(Uuid::max()), &log, &table)?)
}

fn appended(decision: Decision) -> Option<Step> {
    if let Decision::Append(step) = decision { Some(*step) } else { None }
}

fn command(table: &Table, chance: &mut dyn Chance, number: u32, is_late: bool) -> Result<Command, Failure> {
    let open = table.offers().next().filter(|_| chance.below(4) > 0);
    let roll = chance.below(30);
    let seats = match open {
        Some(offer) => table.voters().minus(offer.consenting),
        None if roll < 4 => table.playing(),
        None => table.to_act(),
    };
    let seat = *chance.choose(&seats.iter().collect::<Vec<_>>()).ok_or("nobody can act")?;
    let player = table.charter().player(seat).ok_or("no player")?;
    let intent = match (open, roll) {
        (Some(offer), _) => {
            let consents = offer.kind == OfferKind::Takeback || roll < 4;
            Intent::Answer { offer: offer.id, answer: if consents { Answer::Accept } else { Answer::Decline } }
        }
        (None, _) if is_late => Intent::Resign,
        (None, 0) => Intent::Offer(OfferKind::Draw),
        (None, 1) => Intent::Offer(OfferKind::Restart),
        (None, 2 | 3) => Intent::Offer(OfferKind::Takeback),
        (None, _) => Intent::Act {
            action: table.true_state().random_action(seat, chance).ok_or("no action")?,
            turn: table.turns(table.audience(player, None)?).next().ok_or("no turn")?.token,
            lag: Millis(chance.below(200).into()),
        },
    };
    Ok(Command { player, seat: None, request: RequestId::parse(&format!("request-{number}"))?, intent })
}
