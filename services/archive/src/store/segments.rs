//! The position index's segments and their blocks. Any replica reads them, and the holder of the lease writes.

use qipan_db::{Db, Transaction, packed};
use qipan_log::Result;
use qipan_positions::{Key, KeyRange};
use uuid::Uuid;

/// A holder that has not written for this long has died.
const LEASE_MS: i64 = 30_000;
/// A retired segment stays this long, for the queries that found it ready.
const RETIRED_MS: i64 = 15_000;
const BLOCKS_A_STATEMENT: usize = 500;
/// A position whose block is larger than this is popular.
const LARGE_BLOCK_BYTES: i32 = 2000;

/// Holds the games whose results are numbered in `(after, through]`.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub id: Uuid,
    pub after: i64,
    pub through: i64,
    pub bytes: i64,
}

qipan_db::from_row!(Segment: id, after, through, bytes);

/// A ready segment, and its block that may hold a key.
pub struct Probe {
    pub segment: Segment,
    pub block: Probed,
    /// The same for a second key.
    pub other_block: Probed,
}

pub enum Probed {
    Missing,
    Encoded(Vec<u8>),
    /// A popular position's. It was left unread, since the caller may have it already.
    Large,
}

/// A segment that is being written.
pub struct NewSegment {
    segment: Segment,
    blocks: i64,
}

impl NewSegment {
    pub fn new(after: i64, through: i64) -> Self {
        Self { segment: Segment { id: Uuid::now_v7(), after, through, bytes: 0 }, blocks: 0 }
    }
}

#[derive(Clone)]
pub struct Segments {
    pub(crate) db: Db,
}

impl Segments {
    /// In the order of the feed.
    pub async fn ready(&self) -> Result<Vec<Segment>> {
        const SQL: &str = r#"SELECT id, after_number AS "after", through_number AS through, bytes FROM position_segments
            WHERE state = 'ready' ORDER BY after_number"#;
        Ok(self.db.read(SQL, &[]).all().await?)
    }

    /// Every ready segment, in order. It is one statement, so that no merge comes between the list and the small blocks.
    pub async fn probe(&self, key: Option<Key>, other_key: Option<Key>) -> Result<Vec<Probe>> {
        const SQL: &str = "SELECT id, after_number, through_number, bytes,
                (SELECT CASE WHEN first_key > $1 THEN NULL WHEN first_key = last_key AND length(block) > $3 THEN $4 ELSE block END
                    FROM position_blocks WHERE segment_id = id AND last_key >= $1 ORDER BY last_key LIMIT 1),
                (SELECT CASE WHEN first_key > $2 THEN NULL WHEN first_key = last_key AND length(block) > $3 THEN $4 ELSE block END
                    FROM position_blocks WHERE segment_id = id AND last_key >= $2 ORDER BY last_key LIMIT 1)
            FROM position_segments WHERE state = 'ready' ORDER BY after_number";
        let probed = |block: Option<Vec<u8>>| match block {
            None => Probed::Missing,
            Some(block) if block.is_empty() => Probed::Large,
            Some(block) => Probed::Encoded(block),
        };
        let probe = |(id, after, through, bytes, block, other)| Probe {
            segment: Segment { id, after, through, bytes },
            block: probed(block),
            other_block: probed(other),
        };
        let [key, other_key] = [key, other_key].map(|key| key.map(|key| key.0));
        let query = self.db.read(SQL, &[&key, &other_key, &LARGE_BLOCK_BYTES, &Vec::<u8>::new()]);
        Ok(query.all().await?.into_iter().map(probe).collect())
    }

    /// Encoded. `None` once the segment has been removed.
    pub async fn games(&self, segment: Uuid) -> Result<Option<Vec<u8>>> {
        Ok(self.db.read("SELECT games FROM position_segments WHERE id = $1", &[&segment]).optional().await?)
    }

    /// The encoded blocks that hold any of `keys`, and perhaps the next.
    pub async fn blocks(&self, segment: Uuid, keys: &KeyRange) -> Result<Vec<Vec<u8>>> {
        const SQL: &str = "SELECT block FROM position_blocks WHERE segment_id = $1 AND last_key >= $2
            AND last_key <= coalesce((SELECT min(last_key) FROM position_blocks WHERE segment_id = $1 AND last_key >= $3), $3)
            ORDER BY last_key";
        Ok(self.db.read(SQL, &[&segment, &keys.start().0, &keys.end().0]).all().await?)
    }

    /// Drafts, and the segments that were retired a while ago. To the holder of the lease, a draft is a dead holder's.
    pub async fn unused(&self) -> Result<Vec<Uuid>> {
        const SQL: &str = "SELECT id, state = 'draft', changed_ms FROM position_segments WHERE state <> 'ready'";
        let found: Vec<(Uuid, bool, i64)> = self.db.read(SQL, &[]).all().await?;
        let now = if found.is_empty() { 0 } else { self.db.now_ms().await? };
        Ok(found.into_iter().filter(|(_, is_draft, at)| *is_draft || *at < now - RETIRED_MS).map(|row| row.0).collect())
    }

    /// `None` if another process holds it, unless it is taken by force.
    pub async fn take_lease(&self, by_force: bool) -> Result<Option<Lease>> {
        const SQL: &str = "UPDATE position_lease SET holder = $1, until_ms = $2 WHERE until_ms < $3 OR $4";
        let (holder, now) = (Uuid::new_v4(), self.db.now_ms().await?);
        let taken = self.db.write(SQL, &[&holder, &(now + LEASE_MS), &now, &by_force]).execute().await? > 0;
        Ok(taken.then(|| Lease { db: self.db.clone(), holder }))
    }
}

/// The right to write. Each method returns `false`, and changes nothing more, once another process has taken it.
pub struct Lease {
    db: Db,
    holder: Uuid,
}

impl Lease {
    /// A transaction that has renewed the lease and holds its lock, and the time.
    async fn begin(&self) -> Result<Option<(Transaction, i64)>> {
        const SQL: &str = "UPDATE position_lease SET until_ms = $2 WHERE holder = $1";
        let now = self.db.now_ms().await?;
        let mut transaction = self.db.begin_brief().await?;
        let is_held = transaction.query(SQL, &[&self.holder, &(now + LEASE_MS)]).execute().await? > 0;
        Ok(is_held.then_some((transaction, now)))
    }

    pub async fn release(self) -> Result<()> {
        const SQL: &str = "UPDATE position_lease SET holder = NULL, until_ms = 0 WHERE holder = $1";
        Ok(self.db.write(SQL, &[&self.holder]).execute().await.map(drop)?)
    }

    /// Adds encoded blocks to a draft.
    pub async fn write(&self, new: &mut NewSegment, blocks: &[(KeyRange, Vec<u8>)]) -> Result<bool> {
        let Some((mut transaction, now)) = self.begin().await? else { return Ok(false) };
        add_blocks(&mut transaction, new, blocks, now).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// Adds the last blocks and the encoded games, and makes the segment ready in place of `replaced`. It also returns
    /// `false` if a failover has lost some earlier write.
    pub async fn publish(
        &self,
        mut new: NewSegment,
        blocks: &[(KeyRange, Vec<u8>)],
        games: &[u8],
        replaced: &[Segment],
    ) -> Result<bool> {
        const RETIRE: &str =
            "UPDATE position_segments SET state = 'retired', changed_ms = $2 WHERE id {IN $1} AND state = 'ready'";
        const PUBLISH: &str = "UPDATE position_segments SET state = 'ready', bytes = $2, games = $3 WHERE id = $1
            AND after_number = (SELECT coalesce(max(through_number), 0) FROM position_segments WHERE state = 'ready')
            AND $4 = (SELECT count(*) FROM position_blocks WHERE segment_id = $1)";
        let Some((mut transaction, now)) = self.begin().await? else { return Ok(false) };
        add_blocks(&mut transaction, &mut new, blocks, now).await?;
        let ids = packed(replaced.iter().map(|segment| segment.id));
        if !ids.is_empty() && transaction.query(RETIRE, &[&ids, &now]).execute().await? != replaced.len() as u64 {
            return Ok(false);
        }
        let NewSegment { segment: Segment { id, bytes, .. }, blocks } = new;
        if transaction.query(PUBLISH, &[&id, &bytes, &games, &blocks]).execute().await? == 0 {
            return Ok(false);
        }
        transaction.commit().await?;
        Ok(true)
    }

    /// Leaves no segment ready.
    pub async fn retire_all(&self) -> Result<bool> {
        const SQL: &str = "UPDATE position_segments SET state = 'retired', changed_ms = $1 WHERE state = 'ready'";
        let Some((mut transaction, now)) = self.begin().await? else { return Ok(false) };
        transaction.query(SQL, &[&now]).execute().await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// Deletes a segment that is not ready, in short transactions.
    pub async fn remove(&self, segment: Uuid) -> Result<bool> {
        const BLOCKS: &str = "DELETE FROM position_blocks WHERE segment_id = $1 AND last_key IN
            (SELECT last_key FROM position_blocks WHERE segment_id = $1 ORDER BY last_key LIMIT $2)";
        const SEGMENT: &str = "DELETE FROM position_segments WHERE id = $1";
        const PART: i64 = 4000;
        while let Some((mut transaction, _)) = self.begin().await? {
            if transaction.query(BLOCKS, &[&segment, &PART]).execute().await? < PART as u64 {
                transaction.query(SEGMENT, &[&segment]).execute().await?;
                return Ok(transaction.commit().await.map(|()| true)?);
            }
            transaction.commit().await?;
        }
        Ok(false)
    }
}

async fn add_blocks(
    transaction: &mut Transaction,
    new: &mut NewSegment,
    blocks: &[(KeyRange, Vec<u8>)],
    now: i64,
) -> Result<()> {
    const DRAFT: &str = "INSERT INTO position_segments VALUES ($1, $2, $3, 0, $4, 'draft', $5) ON CONFLICT DO NOTHING";
    let Segment { id, after, through, .. } = new.segment;
    transaction.query(DRAFT, &[&id, &after, &through, &now, &Vec::<u8>::new()]).execute().await?;
    for blocks in blocks.chunks(BLOCKS_A_STATEMENT) {
        let mut insert = transaction.insert("INSERT INTO position_blocks (segment_id, first_key, last_key, block)");
        blocks.iter().for_each(|(keys, block)| insert.row(&[&id, &keys.start().0, &keys.end().0, block]));
        insert.execute().await?;
    }
    new.blocks += blocks.len() as i64;
    new.segment.bytes += blocks.iter().map(|(_, block)| block.len() as i64).sum::<i64>();
    Ok(())
}
