//! Which calls need a veneer, on an architecture whose calls do not reach across the whole image.
//!
//! The methods are cut into groups of a quarter of a call's range, each followed by its veneers. So a call reaches its
//! own veneers, and the two groups on either side. The runtime lies below the image.

use cranelift_entity::SecondaryMap;

use crate::codegen::arch::Veneer;
use crate::codegen::{CompiledMethod, Symbol};
use crate::model::MethodId;

/// Setting this to a number of bytes shortens the range, so that a small program tests the veneers.
const RANGE_VARIABLE: &str = "JAVAOT_CALL_RANGE";

pub struct Reach {
    range: u32,
    groups: SecondaryMap<MethodId, u32>,
}

impl Reach {
    pub fn new(veneer: Option<&Veneer>, methods: &[CompiledMethod]) -> Reach {
        let Some(veneer) = veneer else { return Reach { range: u32::MAX, groups: SecondaryMap::new() } };
        let shortened = std::env::var(RANGE_VARIABLE).ok().and_then(|bytes| bytes.parse().ok());
        let range = veneer.call_range.min(shortened.unwrap_or(u32::MAX));
        let (mut groups, mut size) = (SecondaryMap::new(), 0);
        for method in methods {
            groups[method.method] = (size / (range as usize / 4).max(1)) as u32;
            size += method.alignment as usize + method.code.len() + method.relocations.len() * (veneer.code.len() + 4);
        }
        Reach { range, groups }
    }

    pub fn are_together(&self, first: &CompiledMethod, second: &CompiledMethod) -> bool {
        self.groups[first.method] == self.groups[second.method]
    }

    /// Whether the call at this address in the caller needs no veneer.
    pub fn is_near(&self, caller: MethodId, address: u32, target: Symbol) -> bool {
        match target {
            Symbol::Method(callee) => self.groups[caller].abs_diff(self.groups[callee]) <= 2,
            Symbol::Runtime(_) => address < self.range,
        }
    }
}
