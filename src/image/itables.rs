//! Packs the classes' sparse rows of interface methods into one array, by row displacement (Driesen and Hölzle,
//! "Minimizing row displacement dispatch tables").
//!
//! A call reads only entries that its receiver has, so rows may interleave freely and share equal entries.

use rustc_hash::FxHashMap;

const WORD: u32 = 4;

/// Byte offsets in ascending order, each with a code address, which is not zero.
pub type Row = Vec<(u32, u32)>;

/// Gives the array, and for each row the byte offset in it, maybe negative, to which the row's offsets are added.
pub fn pack(rows: &[Row]) -> (Vec<u32>, Vec<i32>) {
    let mut order: Vec<&Row> = rows.iter().filter(|row| !row.is_empty()).collect();
    order.sort_by_key(|row| std::cmp::Reverse(row.len()));

    let mut words: Vec<u32> = Vec::new();
    let mut displacements: FxHashMap<&Row, i32> = FxHashMap::default();
    // A row seldom fits where one as long has not, so each length makes a single pass over the array.
    let (mut start, mut length) = (0, 0);
    for row in order {
        displacements.entry(row).or_insert_with(|| {
            if std::mem::replace(&mut length, row.len()) != row.len() {
                start = 0;
            }
            let entries = || row.iter().map(|&(offset, code)| (((offset - row[0].0) / WORD) as usize, code));
            while !entries().all(|(index, code)| words.get(start + index).is_none_or(|&old| old == 0 || old == code)) {
                start += 1;
            }
            for (index, code) in entries() {
                words.resize(words.len().max(start + index + 1), 0);
                words[start + index] = code;
            }
            (start as u32 * WORD) as i32 - row[0].0 as i32
        });
    }
    (words, rows.iter().map(|row| displacements.get(row).copied().unwrap_or(0)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_interleave_and_keep_their_entries() {
        let rows = [vec![(400, 1), (408, 2)], vec![], vec![(0, 3), (8, 4)], vec![(40, 5)], vec![(400, 1), (408, 2)]];
        let (words, displacements) = pack(&rows);
        assert_eq!(words, [1, 3, 2, 4, 5]);
        for (row, displacement) in rows.iter().zip(displacements) {
            for &(offset, code) in row {
                assert_eq!(words[(offset.wrapping_add_signed(displacement) / WORD) as usize], code);
            }
        }
    }
}
