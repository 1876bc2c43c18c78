//! What the compiler knows about the runtime library that it links in: which natives it has, and their effects.

use anyhow::Context;
use javaot_abi::natives::{Effect, parse_symbol};
use object::read::archive::ArchiveFile;
use rustc_hash::FxHashMap;

use crate::embedded::{CROSS_RUNTIME_ARCHIVE, RUNTIME_ARCHIVE};
use crate::model::Architecture;
use crate::problem::problem;

pub fn archive_for(target: Architecture) -> anyhow::Result<&'static [u8]> {
    let archive = if target == Architecture::HOST { RUNTIME_ARCHIVE } else { CROSS_RUNTIME_ARCHIVE };
    if archive.is_empty() {
        let triple = target.triple();
        let help = format!("run `rustup target add {triple}`, and build javaot again with JAVAOT_CROSS=1");
        return Err(problem(format!("this javaot was built without the runtime for {triple}"), help));
    }
    Ok(archive)
}

#[derive(Clone, Copy)]
pub struct Native {
    pub symbol: &'static str,
    pub effect: Effect,
}

pub struct Runtime {
    natives: FxHashMap<&'static str, Native>,
}

impl Runtime {
    /// Reads the symbol index of the archive inside the compiler. Every architecture has the same natives.
    pub fn embedded() -> anyhow::Result<Runtime> {
        let mut natives = FxHashMap::default();
        for symbol in
            ArchiveFile::parse(RUNTIME_ARCHIVE)?.symbols()?.context("the embedded runtime has no symbol index")?
        {
            let symbol = str::from_utf8(symbol?.name())?;
            if let Some((effect, method)) = parse_symbol(symbol) {
                natives.insert(method, Native { symbol, effect });
            }
        }
        Ok(Runtime { natives })
    }

    /// Takes a method as in `java/lang/System.nanoTime()J`.
    pub fn native(&self, method_key: &str) -> Option<Native> {
        self.natives.get(method_key).copied()
    }

    pub fn has_native(&self, method_key: &str) -> bool {
        self.natives.contains_key(method_key)
    }
}
