//! What the compiler knows about the runtime library that it links in: which natives it has, and their effects.

use anyhow::Context;
use javaot_abi::natives::{Effect, parse_symbol};
use object::read::archive::ArchiveFile;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Native {
    pub symbol: &'static str,
    pub effect: Effect,
}

pub struct Runtime {
    pub archive: &'static [u8],
    natives: FxHashMap<&'static str, Native>,
}

impl Runtime {
    /// Reads the symbol index of the archive inside the compiler.
    pub fn embedded() -> anyhow::Result<Runtime> {
        let archive = crate::embedded::RUNTIME_ARCHIVE;
        let mut natives = FxHashMap::default();
        for symbol in ArchiveFile::parse(archive)?.symbols()?.context("the embedded runtime has no symbol index")? {
            let symbol = str::from_utf8(symbol?.name())?;
            if let Some((effect, method)) = parse_symbol(symbol) {
                natives.insert(method, Native { symbol, effect });
            }
        }
        Ok(Runtime { archive, natives })
    }

    /// Takes a method as in `java/lang/System.nanoTime()J`.
    pub fn native(&self, method_key: &str) -> Option<Native> {
        self.natives.get(method_key).copied()
    }

    pub fn has_native(&self, method_key: &str) -> bool {
        self.natives.contains_key(method_key)
    }
}
