//! Finds the allocations that the next rewrite can replace with their fields.
//!
//! An object qualifies if it is only ever the base of an access, or is locked, which then nobody can tell. It may also
//! escape, but only as its last use: the rewrite then allocates it at that point, so paths that do not get there
//! allocate nothing. An object held by another such object qualifies in the round after its holder is gone.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::outline::Outline;
use super::set_of;
use crate::ir::{Block, Graph, MemoryOrder, Node, Op, Terminator, Value};
use crate::model::{Constant, Flags, Program};

const MOST_ELEMENTS: i32 = 8;
const MOST_FIELDS: usize = 24;

/// The length of an array that is small enough to take apart.
pub fn small_length(graph: &Graph, length: Value) -> Option<i32> {
    if let Some(Constant::Int(length @ 0..=MOST_ELEMENTS)) = graph.constant(length) { Some(length) } else { None }
}

#[derive(Clone, Default)]
struct Uses {
    /// The place of the allocation's block in the order.
    home: usize,
    /// Each use in order: the place of its block, and whether the object escapes there.
    all: Vec<(usize, bool)>,
    is_locked: bool,
    is_pinned: bool,
}

pub fn find_replaceable(program: &Program, graph: &Graph, outline: &Outline) -> EntitySet<Value> {
    let mut objects = SecondaryMap::<Value, Option<Box<Uses>>>::new();
    for (place, &block) in outline.flow.order.iter().enumerate() {
        for (value, node) in graph.nodes(&[block]) {
            for (index, &argument) in node.arguments.iter().enumerate() {
                if objects[argument].is_some()
                    && let Some(uses) = &mut objects[argument]
                {
                    uses.all.push((place, index != 0 || !is_access(program, graph, node)));
                    uses.is_locked |= matches!(node.op, Op::MonitorEnter(_) | Op::MonitorExit(_));
                }
            }
            if is_candidate(program, graph, node) {
                objects[value] = Some(Box::new(Uses { home: place, ..Uses::default() }));
            }
        }
        let terminator = &graph.blocks[block].terminator;
        for used in terminator.uses() {
            if objects[used].is_some()
                && let Some(uses) = &mut objects[used]
            {
                uses.all.push((place, true));
                uses.is_pinned |= !matches!(terminator, Terminator::Goto(_) | Terminator::Return(_));
            }
        }
    }
    let candidates = objects.iter().filter_map(|(value, uses)| Some((value, uses.as_deref()?)));
    set_of(candidates.filter(|(_, uses)| is_replaceable(graph, outline, uses)).map(|(value, _)| value))
}

fn is_candidate(program: &Program, graph: &Graph, node: &Node) -> bool {
    match node.op {
        Op::New(class) => {
            let is_special = [program.known.reference, program.known.throwable].map(|it| program.is_subtype(class, it));
            is_special == [false; 2] && program.instance_fields(class).count() <= MOST_FIELDS
        }
        Op::NewArray(_) => small_length(graph, node.arguments[0]).is_some(),
        _ => false,
    }
}

/// Whether the operation uses only the contents of its first operand, which is an allocation.
fn is_access(program: &Program, graph: &Graph, node: &Node) -> bool {
    let object = &graph.values[node.arguments[0]];
    match (node.op, object.op) {
        (Op::LoadField(field) | Op::StoreField(field), Op::New(class)) => {
            let field = program.field(field);
            program.is_subtype(class, field.holder) && !field.flags.contains(Flags::STATIC)
        }
        (Op::LoadElement(_) | Op::StoreElement(_), Op::NewArray(_)) => small_length(graph, node.arguments[1])
            .is_some_and(|index| Some(index) < small_length(graph, object.arguments[0])),
        (op, _) => matches!(op, Op::MonitorEnter(_) | Op::MonitorExit(_) | Op::Fence(MemoryOrder::Plain)),
    }
}

fn is_replaceable(graph: &Graph, outline: &Outline, uses: &Uses) -> bool {
    let escapes: Vec<usize> = (0..uses.all.len()).filter(|&index| uses.all[index].1).collect();
    if escapes.is_empty() {
        return true;
    }
    let frequency = |place: usize| outline.frequency[outline.flow.order[place]];
    // Each escape gets a copy of the allocation, which pays only if that is then done less often.
    let pays = escapes.iter().map(|&index| frequency(uses.all[index].0)).sum::<f32>() < 0.9 * frequency(uses.home);
    let is_last_use = |&index: &usize| {
        let place = uses.all[index].0;
        uses.all.get(index + 1).is_none_or(|next| next.0 != place) && !leads_to_use(graph, outline, uses, place)
    };
    pays && escapes.len() <= 3 && !uses.is_locked && !uses.is_pinned && escapes.iter().all(is_last_use)
}

/// Whether a use can follow the block at this place without the allocation coming first.
fn leads_to_use(graph: &Graph, outline: &Outline, uses: &Uses, place: usize) -> bool {
    let flow = &outline.flow;
    let mut seen = EntitySet::<Block>::new();
    let mut pending: Vec<Block> = graph.successors(flow.order[place]).collect();
    while let Some(block) = pending.pop() {
        // Whatever lies before the allocation in the order can get to a use only through it.
        if flow.place(block) > uses.home && seen.insert(block) {
            if uses.all.binary_search_by_key(&flow.place(block), |used| used.0).is_ok() {
                return true;
            }
            pending.extend(graph.successors(block));
        }
    }
    false
}
