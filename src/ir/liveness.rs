//! Which references each block still needs.

use cranelift_entity::SecondaryMap;

use super::{Block, Flow, Graph, Terminator, Value, Values};
use crate::model::Kind;

/// The references other than constants that are live on entry to each block, in ascending order. Its own parameters
/// are not among them.
///
/// Walks up from each use to the definition, which takes time in proportion to the result.
pub fn live_references(graph: &Graph, flow: &Flow) -> SecondaryMap<Block, Values> {
    let mut definitions: SecondaryMap<Value, Option<Block>> = SecondaryMap::new();
    let mut remote_uses = Vec::new();
    for &block in &flow.order {
        let data = &graph.blocks[block];
        data.values().for_each(|value| definitions[value] = Some(block));
        if let Terminator::Try { exception, .. } = data.terminator {
            definitions[exception] = Some(block);
        }
        let is_reference = |&value: &Value| graph.values[value].kind == Kind::Ref && graph.constant(value).is_none();
        let remote = graph.uses(block).filter(is_reference).filter(|&value| definitions[value] != Some(block));
        remote_uses.extend(remote.map(|value| (value, block)));
    }
    remote_uses.sort_unstable();
    let mut live_in = SecondaryMap::<Block, Values>::new();
    let mut stack = Vec::new();
    for (value, block) in remote_uses {
        stack.push(block);
        while let Some(block) = stack.pop() {
            if definitions[value] != Some(block) && live_in[block].last() != Some(&value) {
                live_in[block].push(value);
                stack.extend(&flow.predecessors[block]);
            }
        }
    }
    live_in
}
