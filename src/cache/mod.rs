//! Keeps optimised graphs and machine code from one build to the next.
//!
//! Each build leaves one *pack* with exactly the entries that it used, in place of the last one for the same output.
//! It looks in that pack and in the newest others. A pack is written under a temporary name and never changes once it
//! has its own, so builds need no lock and may be killed at any time. Entries carry a checksum. Whatever is damaged or
//! cannot be read or written only costs time.
//!
//! A pack is its entries' bytes, a [`Row`] for each in the order of their keys, and the number of rows as a `u64`.

mod stored;

use std::cmp::Reverse;
use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use javaot_abi::Record;
use memmap2::Mmap;
use rustc_hash::FxHashMap;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, xxh3_128};

pub use self::stored::Stored;
pub(crate) use self::stored::{stored_as, stored_enums, stored_structs};

/// The oldest packs go once the folder holds more than this.
const MOST_BYTES: u64 = 1 << 30;
const MOST_PACKS: usize = 64;
const CONSULTED_PACKS: usize = 4;
/// Entries up to this size stay in memory, because many of a program's small methods have the same code.
const SMALL_ENTRY: usize = 400;
/// Only files whose names end so are ever removed.
const SUFFIX: &str = ".javaot-code";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)]
pub struct Key([u64; 2]);

impl Key {
    pub fn of(value: impl Hash) -> Key {
        let mut bytes = Vec::with_capacity(1 << 14);
        Key::append(value, &mut bytes);
        let hash = xxh3_128(&bytes);
        Key([(hash >> 64) as u64, hash as u64])
    }

    /// Appends what the value would feed to a hasher. One hash over it all is several times as fast as many updates.
    pub fn append(value: impl Hash, bytes: &mut Vec<u8>) {
        struct Bytes<'a>(&'a mut Vec<u8>);
        impl Hasher for Bytes<'_> {
            fn write(&mut self, bytes: &[u8]) {
                self.0.extend_from_slice(bytes);
            }

            fn finish(&self) -> u64 {
                xxh3_64(self.0)
            }
        }
        value.hash(&mut Bytes(bytes));
    }

    fn checksum(self, entry: &[u8]) -> u64 {
        xxh3_64_with_seed(entry, self.0[0] ^ self.0[1])
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Row {
    key: Key,
    start: u64,
    length: u64,
    checksum: u64,
}

// SAFETY: five `u64`s.
unsafe impl Record for Row {}

const ROW_SIZE: usize = size_of::<Row>();

/// An entry, and whether it came from a pack.
type Found = (Arc<[u8]>, bool);

/// With no folder, it serves only the methods of one build.
#[derive(Default)]
pub struct Cache {
    packs: Vec<Pack>,
    small_entries: Mutex<FxHashMap<Key, Found>>,
    new_pack: Mutex<Option<NewPack>>,
    asked: AtomicUsize,
    reused: AtomicUsize,
}

impl Cache {
    /// Packs are named after the compiler's own bytes and the output, so no other version's code is ever used.
    pub fn open(folder: &Path, output: &Path) -> Cache {
        let open = || {
            let compiler = format!("{:016x}-", hash_of_compiler()?);
            let output = xxh3_64(std::path::absolute(output)?.as_os_str().as_encoded_bytes());
            io::Result::Ok(Cache::open_as(folder, &compiler, &format!("{output:016x}"), MOST_BYTES))
        };
        open().unwrap_or_default()
    }

    fn open_as(folder: &Path, prefix: &str, name: &str, most_bytes: u64) -> Cache {
        let own = folder.join(format!("{prefix}{name}{SUFFIX}"));
        // Builds that are killed never get to the trimming at the end.
        let mut paths = trim(folder, most_bytes);
        paths
            .retain(|path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(prefix.as_bytes())));
        paths.sort_by_key(|path| *path != own);
        let packs = paths.iter().filter_map(|path| Pack::open(path).ok()).take(CONSULTED_PACKS).collect();
        Cache { packs, new_pack: Mutex::new(NewPack::start(folder, own, most_bytes).ok()), ..Cache::default() }
    }

    /// `make` must give the same bytes whenever the key is the same.
    pub fn get_or_make<E>(&self, key: Key, make: impl FnOnce() -> Result<Vec<u8>, E>) -> Result<Arc<[u8]>, E> {
        let known = lock(&self.small_entries).get(&key).cloned();
        let (entry, is_reused) = known.map_or_else(|| self.fetch(key, make), Ok)?;
        self.asked.fetch_add(1, Ordering::Relaxed);
        self.reused.fetch_add(is_reused.into(), Ordering::Relaxed);
        Ok(entry)
    }

    fn fetch<E>(&self, key: Key, make: impl FnOnce() -> Result<Vec<u8>, E>) -> Result<Found, E> {
        let found = self.find(key).next();
        let is_reused = found.is_some();
        let entry = Arc::<[u8]>::from(found.map_or_else(make, Ok)?);
        if entry.len() <= SMALL_ENTRY {
            lock(&self.small_entries).insert(key, (entry.clone(), is_reused));
        }
        self.keep(key, &entry);
        Ok((entry, is_reused))
    }

    /// What earlier builds have kept under the key, the likeliest to fit first.
    pub fn find(&self, key: Key) -> impl Iterator<Item = Vec<u8>> {
        self.packs.iter().filter_map(move |pack| pack.get(key))
    }

    /// Leaves an entry for later builds.
    pub fn keep(&self, key: Key, entry: &[u8]) {
        let checksum = key.checksum(entry);
        lock(&self.new_pack).take_if(|pack| pack.add(key, entry, checksum).is_err());
    }

    /// Leaves the entries that were used for later builds. Gives the percentage that came from earlier ones.
    pub fn close(&self) -> usize {
        let _ = lock(&self.new_pack).take().map(NewPack::finish);
        100 * self.reused.load(Ordering::Relaxed) / self.asked.load(Ordering::Relaxed).max(1)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread panics under the lock")
}

fn hash_of_compiler() -> io::Result<u64> {
    // SAFETY: a running executable cannot be written.
    Ok(xxh3_64(&unsafe { Mmap::map(&File::open("/proc/self/exe")?) }?))
}

/// Removes the oldest packs that are too many, and gives the others, newest first.
fn trim(folder: &Path, most_bytes: u64) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let packs = files.filter(|file| file.file_name().as_encoded_bytes().ends_with(SUFFIX.as_bytes()));
    let mut packs: Vec<_> = packs.filter_map(|file| Some((file.path(), file.metadata().ok()?))).collect();
    packs.sort_by_key(|(_, metadata)| Reverse(metadata.modified().ok()));
    let (mut kept, mut bytes) = (Vec::new(), 0);
    for (path, metadata) in packs {
        if kept.len() < MOST_PACKS && bytes + metadata.len() <= most_bytes {
            bytes += metadata.len();
            kept.push(path);
        } else {
            let _ = fs::remove_file(path);
        }
    }
    kept
}

struct Pack {
    file: File,
    rows: Vec<Row>,
    entries_end: u64,
}

impl Pack {
    fn open(path: &Path) -> io::Result<Pack> {
        let (file, mut count) = (File::open(path)?, [0; size_of::<u64>()]);
        let rows_end = file.metadata()?.len().saturating_sub(count.len() as u64);
        file.read_exact_at(&mut count, rows_end)?;
        let rows_size = u64::from_le_bytes(count).saturating_mul(ROW_SIZE as u64);
        let entries_end = rows_end.checked_sub(rows_size).ok_or(io::ErrorKind::InvalidData)?;
        let mut rows = vec![0; rows_size as usize];
        file.read_exact_at(&mut rows, entries_end)?;
        Ok(Pack { file, rows: rows.chunks(ROW_SIZE).filter_map(Row::read).collect(), entries_end })
    }

    fn get(&self, key: Key) -> Option<Vec<u8>> {
        let row = self.rows[self.rows.binary_search_by_key(&key, |row| row.key).ok()?];
        let mut entry = vec![0; row.length.min(self.entries_end) as usize];
        self.file.read_exact_at(&mut entry, row.start).ok()?;
        (key.checksum(&entry) == row.checksum).then_some(entry)
    }
}

struct NewPack {
    file: BufWriter<NamedTempFile>,
    path: PathBuf,
    rows: FxHashMap<Key, Row>,
    length: u64,
    most_bytes: u64,
}

impl NewPack {
    fn start(folder: &Path, path: PathBuf, most_bytes: u64) -> io::Result<NewPack> {
        fs::create_dir_all(folder)?;
        let file = tempfile::Builder::new().prefix("unfinished-").suffix(SUFFIX).tempfile_in(folder)?;
        Ok(NewPack {
            file: BufWriter::with_capacity(1 << 18, file),
            path,
            rows: FxHashMap::default(),
            length: 0,
            most_bytes,
        })
    }

    /// A program too large for the cache has part of its code there.
    fn add(&mut self, key: Key, entry: &[u8], checksum: u64) -> io::Result<()> {
        let size_with_it = self.length + (entry.len() + (self.rows.len() + 2) * ROW_SIZE) as u64;
        if size_with_it <= self.most_bytes && !self.rows.contains_key(&key) {
            self.file.write_all(entry)?;
            self.rows.insert(key, Row { key, start: self.length, length: entry.len() as u64, checksum });
            self.length += entry.len() as u64;
        }
        Ok(())
    }

    fn finish(mut self) -> io::Result<()> {
        let mut rows = Vec::from_iter(self.rows.into_values());
        rows.sort_unstable_by_key(|row| row.key);
        rows.iter().try_for_each(|row| self.file.write_all(row.as_bytes()))?;
        self.file.write_all(&(rows.len() as u64).to_le_bytes())?;
        self.file.into_inner()?.persist(&self.path)?;
        self.path.parent().map(|folder| trim(folder, self.most_bytes));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: u64 = 10_000;

    /// Asks for entries of 1,000 bytes.
    fn ask(cache: &Cache, numbers: std::ops::Range<u8>) {
        for number in numbers {
            let entry = cache.get_or_make(Key::of(number), || Ok::<_, ()>(vec![number; 1000])).unwrap();
            assert_eq!(*entry, [number; 1000]);
        }
    }

    /// Gives the percentage that was reused.
    fn build(folder: &Path, name: &str, numbers: std::ops::Range<u8>) -> usize {
        let cache = Cache::open_as(folder, "v1-", name, LIMIT);
        ask(&cache, numbers);
        cache.close()
    }

    #[test]
    fn serves_later_builds_of_the_same_compiler() {
        let folder = tempfile::tempdir().unwrap();
        let reused =
            [("a", 0..3), ("a", 1..5), ("b", 2..6), ("a", 0..1)].map(|(it, asked)| build(folder.path(), it, asked));
        assert_eq!(reused, [0, 50, 75, 0]);
        let other = Cache::open_as(folder.path(), "v2-", "a", LIMIT);
        ask(&other, 0..1);
        assert_eq!(other.close(), 0);
    }

    #[test]
    fn damage_only_costs_time() {
        let folder = tempfile::tempdir().unwrap();
        build(folder.path(), "a", 0..2);
        let path = trim(folder.path(), LIMIT).remove(0);
        let sound = fs::read(&path).unwrap();
        for place in (0..sound.len()).step_by(1000).chain(2000..sound.len()) {
            let mut flipped = sound.clone();
            flipped[place] ^= 0x80;
            for damaged in [&flipped, &sound[..place]] {
                fs::write(&path, damaged).unwrap();
                assert_ne!(build(folder.path(), "a", 0..2), 100, "at {place}");
            }
        }
        assert_eq!(build(&path.join("no folder"), "a", 0..2), 0);
    }

    #[test]
    fn stays_within_its_limit_despite_killed_and_overlapping_builds() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("notes"), "the user's").unwrap();
        let slow = Cache::open_as(folder, "v1-", "a", LIMIT);
        for round in 0..MOST_PACKS as u8 + 8 {
            std::mem::forget(Cache::open_as(folder, "v1-", "killed", LIMIT));
            build(folder, &round.to_string(), round..round + round % 16);
            let sizes: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().metadata().unwrap().len()).collect();
            assert!(sizes.iter().sum::<u64>() <= LIMIT + 10 && sizes.len() <= MOST_PACKS + 1, "{sizes:?}");
        }
        ask(&slow, 0..3);
        assert_eq!(slow.close(), 0);
        assert!(folder.join("notes").exists());
    }
}
